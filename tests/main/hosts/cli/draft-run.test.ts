import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { openCoreSocket } from '../../../support/core-socket'
import { runStet, serveStet, spawnStet } from '../../../support/stet-process'
import { setUp } from './harness'

const WITH_DEPENDENCY = { 'a.txt': 'one\n', '.gitignore': 'node_modules\n*.log\n', 'node_modules/dep/index.js': 'dep' }
const CHANGED_A = [{ files: [{ path: 'a.txt', change: 'modified' }] }]

describe.runIf(process.platform === 'linux')('stet draft run', () => {
  describe.each(['', 'bind', 'own-path', 'none'])('with STET_SANDBOX=%s', (STET_SANDBOX) => {
    test("the output and the status are the program's, and its changes wait", async () => {
      const { inDraft, drafts, read } = await setUp(WITH_DEPENDENCY, { STET_SANDBOX })
      const { status, stdout, stderr } = await inDraft('cat node_modules/dep/* | tee a.txt; exit 7')
      expect([status, stdout, read('a.txt')]).toEqual([7, 'dep', 'one\n'])
      expect(stderr.includes('There is no sandbox')).toBe(STET_SANDBOX === 'none')
      expect(await drafts()).toMatchObject(CHANGED_A)
    })

    test("removing a lent folder leaves the project's, also after Apply", async () => {
      const { stet, makeDraft, inDraft, read } = await setUp(WITH_DEPENDENCY, { STET_SANDBOX })
      const id = await makeDraft('rm -rf node_modules || true; echo two > a.txt')
      expect((await stet(['draft', 'apply', id])).status).toBe(0)
      expect([read('a.txt'), read('node_modules/dep/index.js')]).toEqual(['two\n', 'dep'])
      expect((await inDraft('cat node_modules/dep/index.js')).stdout).toBe('dep')
    })
  })

  test('it starts in the folder that it was called from', async () => {
    const { root, options, drafts } = await setUp({ 'src/a.txt': '' })
    await runStet(['draft', 'run', '--project', root, '--', 'touch', 'b.txt'], { ...options(), cwd: join(root, 'src') })
    expect(await drafts()).toMatchObject([{ label: 'touch b.txt', files: [{ path: 'src/b.txt' }] }])
  })

  test.each(['', 'none'])('a missing program leaves no draft, with STET_SANDBOX=%s', async (STET_SANDBOX) => {
    const { stet, drafts } = await setUp({}, { STET_SANDBOX })
    const { status, stderr } = await stet(['draft', 'run', '--', 'no-such-program'])
    expect([status, stderr]).toEqual([127, expect.stringMatching(/no-such-program[^]*no draft is kept/)])
    expect(await drafts()).toEqual([])
  })

  test('what it wrote in ignored places is named, and never applied', async () => {
    const { stet, inDraft, drafts, sh } = await setUp(WITH_DEPENDENCY)
    const { stderr } = await inDraft('echo two | tee a.txt run.log node_modules/cache')
    const applied = await stet(['draft', 'apply', (await drafts())[0].id])
    for (const said of [stderr, applied.stdout])
      expect(said).toMatch(/never reaches the project: node_modules.*run\.log/)
    expect(sh('ls . node_modules')).toBe('.:\na.txt\nnode_modules\n\nnode_modules:\ndep\n')
  })

  test('only --network reaches a server outside', async () => {
    const { stet } = await setUp()
    const server = createServer((_request, response) => response.end('answer')).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const { port } = server.address() as AddressInfo
    const script = `fetch('http://127.0.0.1:${port}').then((r) => r.text(), () => 'refused').then(console.log)`
    const run = (...flags: string[]) => stet(['draft', 'run', ...flags, '--', process.execPath, '-e', script])
    expect([(await run()).stdout, (await run('--network')).stdout]).toEqual(['refused\n', 'answer\n'])
  })

  test('the first copy shows its progress, and Ctrl-C then leaves no draft', async () => {
    const { options, sh, drafts, inDraft } = await setUp()
    sh('seq 20000 | xargs touch')
    const { child, ended } = spawnStet(['draft', 'run', '--', 'sleep', '600'], options())
    await once(child.stderr!, 'data')
    child.kill('SIGINT')
    const { status, stderr } = await ended
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^Copying the project: \d+ of 20001 files[^]*Stopped/)])
    expect(await drafts()).toEqual([])
    expect((await inDraft('ls | wc -l')).stdout).toBe('20001\n')
  })

  test('Ctrl-C goes to the program, and what it changed is kept', async () => {
    const { options, drafts } = await setUp()
    const script = 'trap "echo cleaned > a.txt; exit 9" INT; echo ready; while :; do sleep 0.05; done'
    const { child, printed, ended } = spawnStet(['draft', 'run', '--', 'sh', '-c', script], options())
    await expect.poll(() => printed.stdout).toBe('ready\n')
    child.kill('SIGINT')
    expect((await ended).status).toBe(9)
    expect(await drafts()).toMatchObject(CHANGED_A)
  })

  test.each(['', 'none'])('a shell is interactive on a terminal, with STET_SANDBOX=%s', async (STET_SANDBOX) => {
    const { onTerminal, drafts, read } = await setUp(undefined, { STET_SANDBOX })
    const { pty, exited, shows } = onTerminal(['draft', 'run', '--', 'bash', '--norc'])
    await shows(/bash-.*[$#] $/)
    pty.write('echo two > a.txt; sh -c "echo asleep-$((6 * 7)); exec sleep 600"\r')
    await shows(/asleep-42/)
    pty.write('\x03')
    await shows(/bash-.*[$#] $/)
    pty.write('exit 5\r')
    expect([await exited, read('a.txt')]).toEqual([5, 'one\n'])
    expect(await drafts()).toMatchObject(CHANGED_A)
  })

  test('a draft that is in use is listed, but cannot be applied or entered', async () => {
    const { stet, makeDraft, inDraft, options, drafts } = await setUp()
    const id = await makeDraft('echo two > a.txt')
    const busy = spawnStet(['draft', 'run', '--draft', id, '--', 'sh', '-c', 'echo ready; exec sleep 600'], options())
    await expect.poll(() => busy.printed.stdout).toBe('ready\n')
    expect(await drafts()).toMatchObject(CHANGED_A)
    for (const refused of [await stet(['draft', 'apply', id]), await inDraft('true', '--draft', id)])
      expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('is working in this draft') })
    busy.child.kill('SIGTERM')
    expect((await busy.ended).status).toBe(143)
    expect((await stet(['draft', 'apply', id])).status).toBe(0)
  })

  test('the window finds the draft under its command, brings it back once dropped, and applies it', async () => {
    const { root, stet, makeDraft, options, read } = await setUp()
    const id = await makeDraft('echo two > a.txt')
    await stet(['draft', 'drop', id])
    const server = await serveStet(['serve', root], options())
    onTestFinished(async () => void (await server.stop()))
    const url = new URL(server.url)
    const { socket, call } = await openCoreSocket(`ws://${url.host}/socket${url.search}`, url.origin)
    onTestFinished(() => socket.terminate())
    const ask = async (name, input) => ((await call(name, input)) as { value }).value

    const [conversation] = await ask('conversation.list', {})
    expect(conversation).toMatchObject({ title: "sh -ec 'echo two > a.txt'", mode: 'draft' })
    await ask('review.reopen', { id })
    const { reviews } = await ask('review.list', { conversation: conversation.id })
    expect(reviews).toMatchObject([{ id, kind: 'draft', status: 'open' }])
    await ask('review.decide', { id, revision: reviews[0].revision, verdict: 'accept' })
    expect(read('a.txt')).toBe('two\n')
  })
})
