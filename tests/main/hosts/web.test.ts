import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { openCoreSocket } from '../../support/core-socket'
import { makeScratch } from '../../support/scratch'
import { runStet, serveStet } from '../../support/stet-process'

const KEY = 'sk-ant-never-shown'
const { root, home, remove } = makeScratch({ 'a.txt': 'a\n' })
let server: Awaited<ReturnType<typeof serveStet>>
let url: URL

beforeAll(async () => {
  // The endpoint is never asked: no prompt is sent.
  server = await serveStet(['serve', root], {
    home,
    env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: 'http://127.0.0.1:1' },
  })
  url = new URL(server.url)
})
afterAll(async () => {
  await server.stop()
  remove()
})

async function statusOf(path: string, headers = {}) {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response')
  response.resume()
  return response.statusCode
}

async function connect(query: string, origin: string | undefined) {
  const connection = await openCoreSocket(`ws://${url.host}/socket${query}`, origin)
  const received: string[] = []
  connection.socket.on('message', (data) => received.push(String(data)))
  onTestFinished(() => connection.socket.terminate())
  return { ...connection, received }
}

test('the page needs the token, a loopback Host and its own Origin', async () => {
  expect(await statusOf(`/${url.search}`)).toBe(200)
  expect(await statusOf(`/${url.search}`, { host: 'localhost:9000' })).toBe(200)
  expect(await statusOf('/')).toBe(401)
  expect(await statusOf('/index.html?token=guess')).toBe(401)
  expect(await statusOf(`/${url.search}`, { host: 'rebound.example' })).toBe(403)
  expect(await statusOf(`/${url.search}`, { origin: 'http://other.example' })).toBe(403)
  expect(await statusOf(`/assets/../../main/cli.cjs${url.search}`)).toBe(404)
})

test('so does the socket', async () => {
  await expect(connect('', url.origin)).rejects.toThrow('401')
  await expect(connect(url.search, 'http://localhost:1')).rejects.toThrow('403')
  await expect(connect(url.search, undefined)).rejects.toThrow('403')
})

test('a malformed message gets a clear error, and the app lives on', async () => {
  const { socket, received, call } = await connect(url.search, url.origin)
  socket.send('{"private words"')
  socket.send('null')
  socket.send(JSON.stringify({ t: 'q', i: '1', m: 'constructor', a: [] }))
  await expect.poll(() => received.filter((text) => text.includes('could not read'))).toHaveLength(3)
  expect(await call('constructor', {})).toEqual({ ok: false, message: expect.stringContaining('does not know') })
  expect(await call('timeline.list', { limit: 'all' })).toEqual({
    ok: false,
    message: expect.stringContaining('limit'),
  })
  expect(await call('app.openProject', { path: join(root, 'gone') })).toEqual({
    ok: false,
    message: expect.stringContaining('no folder'),
  })
  expect(await call('app.state', {})).toMatchObject({
    ok: true,
    value: { project: { root }, key: { source: 'environment' } },
  })

  const log = readFileSync(join(home, 'stet.log'), 'utf8')
  expect(log).toMatch(/Could not answer a message from a window\nSyntaxError\n {4}at /)
  expect(log).not.toContain('private words')
  expect(received.join()).not.toContain(KEY)
})

test('a port that is taken is named', async () => {
  const { status, stderr } = await runStet(['serve', '--no-project', '--port', url.port], { home })
  expect([status, stderr]).toEqual([1, expect.stringContaining(`port ${url.port}`)])
})
