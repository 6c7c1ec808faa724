import { spawn, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { detectSandbox, explainFailure } from '../../../src/main/sandbox/detect'
import { noteTrial, workedLately } from '../../../src/main/sandbox/last-trial'
import { watchedArguments } from '../../../src/main/sandbox/seatbelt'
import { openPty } from '../../../src/main/terminal/pty'
import type { Launch } from '../../../src/main/terminal/shell-launch'
import { openTestTerminals } from '../../support/terminals'
import attached from './attached?modulePath'
import { makeDraft } from './harness'

/** A sleep that can be found by its name from outside. */
function sleeper() {
  const name = `sleeper-${randomUUID()}`
  return {
    command: `(exec -a ${name} sleep 300)`,
    isRunning: () => spawnSync('pgrep', ['-f', `^${name}`]).status === 0,
  }
}

async function onPty(launch: Omit<Launch, 'title' | 'env'>, cwd: string) {
  const pty = await openPty({ title: 'test', env: process.env, ...launch }, cwd, { cols: 80, rows: 24 })
  onTestFinished(pty.end)
  let text = ''
  pty.onData((data) => (text += data))
  return { pty, shows: (expected: string) => expect.poll(() => text).toContain(expected) }
}

test('a command takes input, gives its status, and may signal its own group', async () => {
  const { sandbox, run } = makeDraft('overlay').open()
  expect(await run('cat; exit 7', { input: Buffer.from('in') })).toMatchObject({ status: 7, output: 'in' })
  expect(await run("trap '' TERM; kill 0; echo on")).toMatchObject({ status: 0, output: 'on\n' })
  await expect(run('true', { cwd: join(sandbox.root, 'gone') })).rejects.toThrow('is not in the draft')
})

test('a command that leaves a process behind says so, also when that has let go of its output', async () => {
  const { run } = makeDraft('overlay').open()
  expect(await run('setsid sleep 300 >/dev/null 2>&1 &')).toMatchObject({ mayRunOn: true })
  await expect.poll(() => run('true')).toMatchObject({ mayRunOn: false })
})

test('stopping a command ends its tree alone, and closing ends the rest', async () => {
  const { sandbox, run } = makeDraft('overlay').open()
  const [left, stopped] = [sleeper(), sleeper()]
  await run(`${left.command} &`)
  const stop = new AbortController()
  const running = run(`${stopped.command} & wait`, { signal: stop.signal })
  await expect.poll(() => stopped.isRunning() && left.isRunning()).toBe(true)
  stop.abort()
  expect((await running).status).toBe('stopped')
  expect([stopped.isRunning(), left.isRunning()]).toEqual([false, true])
  await sandbox.close()
  await expect.poll(left.isRunning).toBe(false)
  await expect(run('true')).rejects.toThrow('closed')
})

test.each(['127.0.0.1', '::'])(
  'a server on a pty at %s answers the next command and the person, until Ctrl-C',
  async (host) => {
    const { sandbox, run } = makeDraft('overlay').open()
    const script = `http.createServer((q, r) => r.end('inside')).listen(45871, '${host}', () => console.log('up'))
    process.on('SIGWINCH', () => console.log(fs.existsSync('.') && 'resized')).on('SIGINT', () => setImmediate(process.exit, 5))`
    const { pty, shows } = await onPty({ file: 'node', args: ['-e', script], launch: sandbox.launch }, sandbox.root)
    await shows('up')
    expect(
      (await run(`node -e "fetch('http://127.0.0.1:45871').then((r) => r.text()).then(console.log)"`)).output,
    ).toBe('inside\n')
    expect(await sandbox.ports()).toEqual([45871])
    const forwards = [await sandbox.forward(45871), await sandbox.forward(45871)]
    for (const { port } of forwards) expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('inside')
    pty.resize({ cols: 100, rows: 30 })
    await shows('resized')
    pty.write('\x03')
    expect(await pty.exited).toBe(5)
    expect(await sandbox.ports()).toEqual([])
  },
)

const shells = [
  ['bash', '--norc'],
  ['zsh', '-f'],
].filter(([shell]) => !spawnSync(shell, ['--version']).error)

test.each(shells)('%s has job control inside', async (file, flag) => {
  const { sandbox } = makeDraft('overlay').open()
  const { pty, shows } = await onPty({ file, args: [flag], launch: sandbox.launch }, sandbox.root)
  const job = sleeper()
  pty.write(`${job.command}\r`)
  await expect.poll(job.isRunning).toBe(true)
  pty.write('\x03')
  await expect.poll(job.isRunning).toBe(false)
  pty.write('stty size; exit 3\r')
  await shows('24 80')
  expect(await pty.exited).toBe(3)
})

test("a program runs on the caller's streams, and ends when the caller is killed", async () => {
  const { root, draftRoot, layersFolder } = makeDraft('overlay')
  const args = [attached, root, draftRoot, layersFolder]
  const ran = spawnSync(process.execPath, [...args, 'cat; echo err >&2; exit 7'], { input: 'in', encoding: 'utf8' })
  expect(ran).toMatchObject({ status: 7, stdout: 'in', stderr: 'err\n' })
  const daemon = sleeper()
  const caller = spawn(process.execPath, [...args, `set -m; ${daemon.command} & wait`], { stdio: 'ignore' })
  await expect.poll(daemon.isRunning).toBe(true)
  caller.kill('SIGKILL')
  await expect.poll(daemon.isRunning).toBe(false)
})

test("on the caller's terminal a program gets another, so it cannot type into the first", async () => {
  const { root, draftRoot, layersFolder } = makeDraft('overlay')
  const device = 'stat -L -c %t:%T /dev/stdin'
  const script = `[ "$(${device})" != "$OUTER" ] && echo apart; read -r line; echo "got $line"; exit 4`
  const args = [
    '-c',
    `OUTER=$(${device}) "$@"`,
    'sh',
    process.execPath,
    attached,
    root,
    draftRoot,
    layersFolder,
    script,
  ]
  const { pty, shows } = await onPty({ file: 'sh', args }, root)
  await shows('apart')
  pty.write('keys\r')
  await shows('got keys')
  expect(await pty.exited).toBe(4)
})

test('a shell tab and a background tab run in the draft', async () => {
  const { root, terminals, timeline } = await openTestTerminals()
  const { draftRoot, open } = makeDraft('overlay')
  const { sandbox } = open({ projectRoot: root, resources: [join(import.meta.dirname, '../../../resources')] })
  const place = {
    cwd: sandbox.root,
    launch: sandbox.launch,
    ended: new AbortController().signal,
    release: async () => {},
  }
  const background = await terminals.startInBackground({ command: 'touch first', place })
  expect(await background.finished).toBe(0)
  const shell = await terminals.openShell(undefined, place)
  await shell.input('mv first second\r', false)
  await expect.poll(() => shell.lastCommand().exitCode).toBe(0)
  expect([draftRoot, root].map((folder) => existsSync(join(folder, 'second')))).toEqual([true, false])
  expect(timeline()).toEqual([])
})

test('one layer is never mounted twice', async () => {
  const { open } = makeDraft('overlay')
  await open().sandbox.start()
  await expect(open().sandbox.start()).rejects.toThrow('another Stet')
})

test("the watcher for macOS ends a command with the sandbox's file", async () => {
  const aliveFile = join(makeDraft('none').base, 'alive')
  writeFileSync(aliveFile, '')
  const child = spawn('bash', watchedArguments("sh -c 'echo up; sleep 300'", aliveFile), { detached: true })
  await once(child.stdout, 'data')
  rmSync(aliveFile)
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL'])
})

test.each(['', 'bind', 'own-path', 'none'])(
  'with STET_SANDBOX=%s the kind is found by trying, and only a note is left',
  async (forced) => {
    const { home } = makeDraft('none')
    vi.stubEnv('STET_SANDBOX', forced)
    expect((await detectSandbox(home)).kind).toBe(forced || 'overlay')
    expect(readdirSync(home)).toEqual(forced ? ['stet'] : ['sandbox-tried', 'stet'])
  },
)

test('a trial stands for an hour, for the same programs, unless a later one fails', () => {
  const { home } = makeDraft('none')
  expect(workedLately(home)).toBe(false)
  noteTrial(home, true)
  expect(workedLately(home)).toBe(true)
  utimesSync(join(home, 'sandbox-tried'), 0, new Date(Date.now() - 61 * 60_000))
  expect(workedLately(home)).toBe(false)
  noteTrial(home, false)
  expect(workedLately(home)).toBe(false)

  noteTrial(home, true)
  writeFileSync(join(home, 'bwrap'), '#!/bin/sh\nexit 1', { mode: 0o755 })
  vi.stubEnv('PATH', `${home}:${process.env.PATH}`)
  expect(workedLately(home)).toBe(false)
})

test('what is wrong is named, with its cure', async () => {
  const { home } = makeDraft('none')
  expect(explainFailure('bwrap: setting up uid map: Permission denied').cure).toContain('AppArmor')
  vi.stubEnv('PATH', home)
  expect(await detectSandbox(home)).toMatchObject({ kind: 'none', cure: expect.stringContaining('bubblewrap socat') })
  vi.stubEnv('STET_SANDBOX', 'off')
  await expect(detectSandbox(home)).rejects.toThrow('It can be overlay')
})
