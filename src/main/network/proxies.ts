import { UserError } from '../support/errors'

export const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY', 'no_proxy', 'NO_PROXY']

export interface NamedProxy {
  url: string
  /** Where the person set it, such as `HTTPS_PROXY`. */
  source: string
}

/** As in curl, one with no scheme is an HTTP proxy. The error does not quote it, since it may hold a password. */
function checked(address: string, source: string): NamedProxy {
  const url = address.includes('://') ? address : `http://${address}`
  if (URL.canParse(url) && /^(https?|socks5?):/i.test(url)) return { url, source }
  throw new UserError(`The proxy in ${source} is not an address such as http://proxy.example.com:8080.`)
}

/** The proxy that the environment names for such a URL, whatever NO_PROXY says. */
export function proxyOfEnvironment({ protocol }: URL): NamedProxy | undefined {
  const names = [...(protocol === 'https:' ? ['https_proxy', 'HTTPS_PROXY'] : []), 'http_proxy', 'HTTP_PROXY']
  for (const name of names) {
    const address = process.env[name]?.trim()
    if (address) return checked(address, name)
  }
  return undefined
}

const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5', SOCKS: 'socks5' }

/** The first choice in an answer such as `PROXY host:8080; DIRECT`. */
export function proxyOfSystem(answer: string): NamedProxy | undefined {
  const [kind = '', address] = answer.trim().split(/[\s;]+/)
  return kind === 'DIRECT' ? undefined : checked(`${SCHEMES[kind]}://${address}`, "the system's settings")
}
