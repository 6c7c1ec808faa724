import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { connect, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import which from 'which'
import { createFetch, type FetchOptions } from '../../../src/main/network/fetch'
import { createAnthropicModel } from '../../../src/main/providers/anthropic'
import { scratch } from '../../support/fixtures'

afterEach(() => void vi.unstubAllEnvs())

async function hostOf(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `127.0.0.1:${(server.address() as AddressInfo).port}`
}

/** An endpoint whose certificate has signed itself. */
async function secureEndpoint(name = 'IP:127.0.0.1') {
  const { root } = scratch()
  const [key, certificate] = [join(root, 'key.pem'), join(root, 'certificate.pem')]
  const options = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=${name}`.split(' ')
  execFileSync('openssl', [...options, '-keyout', key, '-out', certificate], { stdio: 'ignore' })
  const tls = { key: readFileSync(key), cert: readFileSync(certificate) }
  const host = await hostOf(createSecureServer(tls, (_, response) => response.end('secure')))
  return { url: `https://${host}`, host, trusting: { extraCertificates: () => certificate } }
}

async function startProxy({ wants }: { wants?: string } = {}) {
  const asked: string[] = []
  const server = createServer((request, response) => response.end(`proxied ${request.url}`))
  server.on('connect', (request, near) => {
    if (request.headers['proxy-authorization'] !== wants) return void near.end('HTTP/1.1 407 Who\r\n\r\n')
    asked.push(request.url!)
    const far = connect(Number(request.url!.split(':')[1]), '127.0.0.1', () => {
      near.write('HTTP/1.1 200 OK\r\n\r\n')
      near.pipe(far).pipe(near)
    })
    onTestFinished(() => void (near.destroy(), far.destroy()))
  })
  return { host: await hostOf(server), asked }
}

const textOf = async (url: string, options?: FetchOptions) => (await createFetch(options)(url)).text()

/** What the person is told, through the real client. */
const listAt = (baseUrl: string, options?: FetchOptions) =>
  createAnthropicModel({ access: async () => ({ baseUrl, key: 'key' }), fetch: createFetch(options) }).list()

test('HTTP_PROXY, also with no scheme, takes all but the hosts in NO_PROXY', async () => {
  const [proxy, host] = [await startProxy(), await hostOf(createServer((_, response) => response.end('direct')))]
  vi.stubEnv('HTTP_PROXY', proxy.host)
  expect(await textOf(`http://${host}/a`)).toBe(`proxied http://${host}/a`)
  vi.stubEnv('NO_PROXY', 'example.com,127.0.0.1')
  expect(await textOf(`http://${host}/a`)).toBe('direct')
})

test('a proxy that is down, or is no address, is named without its password', async () => {
  const server = createServer()
  const host = await hostOf(server)
  await once(server.close(), 'close')
  vi.stubEnv('HTTPS_PROXY', `http://me:hunter2@${host}`)
  const error = await listAt(`https://${host}`).catch((thrown) => thrown)
  expect(error).toMatchObject({
    failure: 'unreachable',
    message: expect.stringContaining(`the proxy ${host} from HTTPS_PROXY`),
  })
  expect(error.message).not.toContain('hunter2')
  vi.stubEnv('HTTPS_PROXY', 'http://me:hunter2@')
  await expect(listAt(`https://${host}`)).rejects.toThrow(/^The proxy in HTTPS_PROXY is not an address such as \S+$/)
})

describe.skipIf(!which.sync('openssl', { nothrow: true }))('over TLS', () => {
  test('HTTPS_PROXY tunnels with its password, and one that wants a password says so', async () => {
    const [proxy, { url, host, trusting }] = [
      await startProxy({ wants: `Basic ${btoa('me:p@ss')}` }),
      await secureEndpoint(),
    ]
    vi.stubEnv('HTTPS_PROXY', `http://me:p%40ss@${proxy.host}`)
    expect([await textOf(url, trusting), proxy.asked]).toEqual(['secure', [host]])
    vi.stubEnv('HTTPS_PROXY', proxy.host)
    await expect(listAt(url, trusting)).rejects.toMatchObject({
      failure: 'refused',
      message: expect.stringContaining('wants a user name'),
    })
  })

  test("the system's proxy is used where the environment names none", async () => {
    const [proxy, { url, host, trusting }] = [await startProxy(), await secureEndpoint()]
    for (const answer of ['DIRECT', `PROXY ${proxy.host};DIRECT`]) {
      expect(await textOf(url, { ...trusting, resolveProxy: async () => answer })).toBe('secure')
    }
    expect(proxy.asked).toEqual([host])
  })

  test('a fault of the certificate names itself, and is not tried again', async () => {
    const { url, trusting } = await secureEndpoint('DNS:elsewhere.test')
    const refused = (words: RegExp) => ({ failure: 'refused', message: expect.stringMatching(words) })
    await expect(listAt(url)).rejects.toMatchObject(refused(/not trusted \(self.signed.*NODE_EXTRA_CA_CERTS/))
    await expect(listAt(url, trusting)).rejects.toMatchObject(refused(/not valid \(Hostname/))
    await expect(listAt(url, { extraCertificates: () => 'missing.pem' })).rejects.toMatchObject(
      refused(/NODE_EXTRA_CA_CERTS cannot be read/),
    )
  })
})
