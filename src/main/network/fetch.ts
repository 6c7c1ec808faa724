import { readFileSync } from 'node:fs'
import type { Dispatcher } from 'undici'
import { messageOf } from '../support/errors'
import { NetworkError, networkErrorOf } from './errors'
import { proxyOfEnvironment, proxyOfSystem, type NamedProxy } from './proxies'

/** `fetch`, by way of the person's proxy. Throws NetworkError when there is no answer. */
export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>

export interface FetchOptions {
  /** Gives the system's choice for a URL, as a proxy script would. The environment's proxy comes first. */
  resolveProxy?: (url: string) => Promise<string>
  /** The path of further authorities' certificates, where Node did not see NODE_EXTRA_CA_CERTS as it started. */
  extraCertificates?: () => string | undefined
}

async function authoritiesWith(path: string): Promise<string[]> {
  const { rootCertificates } = await import('node:tls')
  try {
    return [...rootCertificates, readFileSync(path, 'utf8')]
  } catch (error) {
    throw new NetworkError(`The file in NODE_EXTRA_CA_CERTS cannot be read: ${messageOf(error)}`, 'lasting')
  }
}

async function openDispatcher(proxy: string, certificates: string | undefined): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici')
  const tls = certificates ? { ca: await authoritiesWith(certificates) } : {}
  return new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false, connect: tls, proxyTls: tls })
}

export function createFetch({ resolveProxy, extraCertificates }: FetchOptions = {}): Fetch {
  const dispatchers = new Map<string, Dispatcher>()

  async function proxyFor(url: URL): Promise<NamedProxy | undefined> {
    return proxyOfEnvironment(url) ?? (resolveProxy && proxyOfSystem(await resolveProxy(url.href)))
  }

  /** A direct connection needs none, and so does not wait for the library to load. */
  async function dispatcherFor(proxy = ''): Promise<Dispatcher | undefined> {
    const certificates = extraCertificates?.()
    if (!proxy && !certificates) return undefined
    const key = `${proxy} ${certificates}`
    if (!dispatchers.has(key)) dispatchers.set(key, await openDispatcher(proxy, certificates))
    return dispatchers.get(key)
  }

  return async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input)
    const proxy = await proxyFor(url)
    const options = { ...init, dispatcher: await dispatcherFor(proxy?.url) }
    try {
      return await fetch(input, options)
    } catch (error) {
      throw init?.signal?.aborted ? error : networkErrorOf(error, url, proxy)
    }
  }
}
