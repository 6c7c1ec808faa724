import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo, ListenOptions } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { writeFiles } from '../../support/scratch'
import { CONTAINED, makeDraft } from './harness'

async function serve(where: ListenOptions = { host: '127.0.0.1', port: 0 }) {
  const server = createServer((_, response) => response.end('outside')).listen(where)
  const seen = { connections: 0 }
  server.on('connection', () => seen.connections++)
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  return { seen, port: (server.address() as AddressInfo).port }
}

describe.each(CONTAINED)('%s', (kind) => {
  test('a command writes in the draft and its temporary folder, and nowhere else', async () => {
    const { root, home, draftRoot, open } = makeDraft(kind, { shared: { 'a.txt': 'a\n' } })
    const { sandbox, run } = open()
    const first = await run('pwd; echo b > a.txt; echo kept > "$TMPDIR/note"; echo x > ~/note.txt')
    expect(first.output).toContain(`${kind === 'own-path' ? draftRoot : root}\n`)
    expect(first.walls).toEqual([{ kind: 'write', target: join(home, 'note.txt') }])
    expect(readFileSync(join(draftRoot, 'a.txt'), 'utf8')).toBe('b\n')
    expect((await run(`cat ${root}/a.txt`)).status).toBe(sandbox.root === root ? 0 : 1)
    expect((await run(`echo c > ${root}/a.txt; cat /tmp/note`)).output).toContain('kept')
    expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('a\n')
    expect(existsSync(join(home, 'note.txt'))).toBe(false)
  })

  test('secrets stay unread, whatever is allowed', async () => {
    const { root, home, stetHome, access, open } = makeDraft(kind, {
      shared: { '.env': 'walrus', 'app/deep/.env': 'walrus', 'app/a.txt': 'a', 'private/key': 'walrus' },
      project: { 'deps/x/.env': 'walrus' },
      home: { '.ssh/id': 'walrus', 'stet/api-key': 'walrus', 'linked.env': 'walrus' },
    })
    symlinkSync(join(home, 'linked.env'), join(root, '.env.local'))
    const denied = ['.env', 'app/deep/.env', 'private', 'deps/x/.env', '.env.local', 'missing/.env']
    access.hidden.push(...denied.map((path) => join(root, path)))
    access.allowed.read.push(stetHome, join(root, '.env'))
    access.allowed.write.push(home, root)
    vi.stubEnv('SOME_API_KEY', 'walrus')
    vi.stubEnv('DATABASE_URL', 'postgres://me:walrus@db/x')
    vi.stubEnv('ODD', 'walrus')
    vi.stubEnv('GIT_AUTHOR_NAME', 'Ada')
    access.secretVariables = ['ODD']
    const { sandbox, run } = open({ lent: ['deps'] })
    expect((await run('mv app other')).status).toBe(1)
    expect((await run(`node -e "fs.renameSync('app/a.txt', 'a.txt')"`)).status).toBe(0)
    const paths = '.env */deep/.env private/key deps/x/.env ~/linked.env ~/.ssh/id ~/stet/api-key'
    const { output, walls } = await run(`cat ${paths}; env`, { env: { OWN_TOKEN: 'given' } })
    expect(output).not.toContain('walrus')
    expect(output).toContain('GIT_AUTHOR_NAME=Ada')
    expect(output).toContain('OWN_TOKEN=given')
    expect(walls).toContainEqual({ kind: 'read', target: join(sandbox.root, '.env'), isFixed: true })
    expect(walls).toContainEqual({ kind: 'read', target: join(home, '.ssh/id') })
    expect(walls).toHaveLength(7)
  })
})

test('a wall that is opened is open for the next command', async () => {
  const { base, home, access, open } = makeDraft('overlay', { home: { '.aws/config': 'region\n' } })
  writeFiles(base, { 'beside/data.txt': 'data\n' })
  const { run } = open()
  const command = `cat ~/.aws/config ${base}/beside/data.txt; mkdir -p ~/out; echo x > ~/log.txt`
  const { walls } = await run(command)
  expect(walls.map(({ kind }) => kind)).toEqual(['read', 'read', 'write', 'write'])
  for (const { kind, target } of walls) access.allowed[kind as 'read' | 'write'].push(target)
  expect(await run(command)).toMatchObject({ status: 0, output: 'region\ndata\n', walls: [] })
  expect(readFileSync(join(home, 'log.txt'), 'utf8')).toBe('x\n')
})

test('tools on PATH work where they lie in the temporary folder, also behind a link', async () => {
  const { base, open } = makeDraft('overlay')
  writeFiles(base, { 'tools/bin/tool': '#!/bin/sh\ncat "${0%/*}/../lib/data"', 'tools/lib/data': 'found' })
  chmodSync(join(base, 'tools/bin/tool'), 0o755)
  symlinkSync(join(base, 'tools'), join(base, 'current'))
  vi.stubEnv('PATH', `${base}/current/bin:${process.env.PATH}`)
  expect((await open().run('tool')).output).toBe('found')
})

test('an error that no wall explains names none', async () => {
  const { run } = makeDraft('overlay', { shared: { locked: '' } }).open()
  const { output, walls } = await run('chmod 0 locked; cat locked nothing /tmp/nothing-here; cd ~; echo x > y')
  expect(output).toMatch(/Permission denied[^]*No such file[^]*Read-only/)
  expect(walls).toEqual([])
})

test("servers outside are out of reach, and a command's own sockets work", async () => {
  const { home, open } = makeDraft('overlay')
  const name = `stet-test-${process.pid}`
  const servers = [await serve(), await serve({ path: join(home, 'app.sock') }), await serve({ path: `\0${name}` })]
  const { run } = open()
  const connect = (to: string) => `net.connect(${to}).on('error', () => console.log('refused'))`
  const outside = [`${servers[0]?.port}, '127.0.0.1'`, `'${home}/app.sock'`, `'\\0${name}'`].map(connect)
  expect((await run(`node -e "${outside.join(';')}"`)).output).toBe('refused\n'.repeat(3))
  expect(servers.map(({ seen }) => seen.connections)).toEqual([0, 0, 0])
  await run(`socat UNIX-LISTEN:/tmp/own.sock SYSTEM:'echo own' & until [ -S /tmp/own.sock ]; do sleep 0.01; done`)
  expect((await run('socat -u UNIX-CONNECT:/tmp/own.sock,retry=50,interval=0.1 -')).output).toBe('own\n')
})

const throughProxy = (port: number) => `node -e "
  const { port, username, password } = new URL(process.env.HTTP_PROXY)
  const headers = { 'proxy-authorization': 'Basic ' + btoa(username + ':' + password) }
  http.get({ host: '127.0.0.1', port, headers, agent: false, path: 'http://127.0.0.1:${port}/' }, (r) => r.pipe(process.stdout))"`

test('each sandbox has its own hosts, and a refused one is told to the command that asked', async () => {
  const { port, seen } = await serve()
  const { stetHome, access, open } = makeDraft('overlay')
  const first = open()
  const second = open({
    layersFolder: join(stetHome, 'a long name '.repeat(10)),
    access: () => ({ hidden: [], allowed: { hosts: [], read: [], write: [] } }),
  })
  const refused = [{ kind: 'host', target: '127.0.0.1' }]
  expect((await first.run(throughProxy(port))).walls).toEqual(refused)
  expect((await first.run('true')).walls).toEqual([])
  access.allowed.hosts.push(`127.0.0.1:${port}`)
  expect((await second.run(throughProxy(port))).walls).toEqual(refused)
  expect(seen.connections).toBe(0)
  expect(await first.run(throughProxy(port))).toMatchObject({ output: 'outside', walls: [] })
})

test('with the network open, servers outside answer and files stay guarded', async () => {
  const { port } = await serve()
  const { run } = makeDraft('overlay').open({ network: true })
  const { output } = await run(
    `node -e "http.get('http://127.0.0.1:${port}', { agent: false }, (r) => r.pipe(process.stdout))"; ls ~/stet`,
  )
  expect(output).toMatch(/^outside.*Permission denied/)
})

test('a project in the home folder, with odd characters in its path, is contained too', async () => {
  const { home, draftRoot, open } = makeDraft('overlay')
  const projectRoot = join(home, "a b,c:d'é=$x")
  mkdirSync(join(projectRoot, 'de,p:s'), { recursive: true })
  const { run } = open({ projectRoot, lent: ['de,p:s'] })
  expect(await run("touch made 'de,p:s/x'")).toMatchObject({ status: 0, written: ['de,p:s'] })
  expect([draftRoot, projectRoot].map((folder) => existsSync(join(folder, 'made')))).toEqual([true, false])
})
