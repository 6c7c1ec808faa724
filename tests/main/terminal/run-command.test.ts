import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { launchPlainly, type Launcher } from '../../../src/main/support/program'
import { killMarkedRun, markOfRun } from '../../../src/main/terminal/git-bash-tree'
import { runCommand, type CommandOptions, type LeftoverProcesses } from '../../../src/main/terminal/run-command'
import { backgroundLaunch } from '../../../src/main/terminal/shell-launch'
import { scratch } from '../../support/fixtures'
import { isRunning, pidsIn } from '../../support/processes'
import { isLinux } from '../../support/system'

function start(command: string, options: Partial<CommandOptions> = {}) {
  const { root } = scratch()
  let output = ''
  const onOutput = (text: string) => void (output += text)
  const done = runCommand({ command, cwd: root, timeoutMs: 30_000, onOutput, ...options })
  return { root, output: () => output, result: done.then((ending) => ({ ending, output })) }
}
const run = (...args: Parameters<typeof start>) => start(...args).result

test('output and errors come in order, with the exit status', async () => {
  expect(await run('echo 1; echo 2 >&2; printf 3; exit 7')).toEqual({ ending: 7, output: '1\n2\n3' })
})

test('the status is right every time, whatever mark a run draws', async () => {
  const statuses = Array.from({ length: 20 }, (_, index) => index + 1)
  expect(await Promise.all(statuses.map(async (status) => (await run(`exit ${status}`)).ending))).toEqual(statuses)
})

test('a syntax error is output like any other', async () => {
  expect(await run('echo (')).toEqual({ ending: 2, output: expect.stringMatching(/^bash: .*syntax error/) })
})

test('nothing waits for a person: the input is empty and there is no pager', async () => {
  expect(await run('cat; read line; echo "$? $PAGER $GIT_PAGER"')).toEqual({ ending: 0, output: '1 cat cat\n' })
})

test('the API key does not reach the command', async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'secret')
  onTestFinished(() => void vi.unstubAllEnvs())
  expect((await run('echo "[$ANTHROPIC_API_KEY]"')).output).toBe('[]\n')
})

test('long output in another script, with NULs, arrives whole', async () => {
  const { output } = await run(`for i in $(seq 5000); do printf 'żółć 漢字 😀\\0'; done`)
  expect(output).toBe('żółć 漢字 😀\0'.repeat(5000))
})

test('input that the command never reads is no fault', async () => {
  expect(await run('true', { input: Buffer.alloc(5_000_000) })).toEqual({ ending: 0, output: '' })
})

describe('a command arrives as it was approved', () => {
  const text = String.raw`\\host\a\\\" "$HOME" * {a,b} %PATH%` + ` \r\n\x01\x7f${'😀'.repeat(20_000)}\n\n`
  const command = `printf '%s|' '${text}' "$0" $# "\${!STET_COMMAND*}"; exit 3`
  const printed = `${text}|bash|0||`
  /** What Git Bash would change in an argument. */
  const isAtRisk = (argument: string) => argument.length > 8000 || /\\[\\"]/.test(argument)

  test('in the foreground', async () => {
    let args: string[] = []
    const launch: Launcher = (program) => (({ args } = program), launchPlainly(program))
    expect(await run(command, { launch })).toEqual({ ending: 3, output: printed })
    expect(args.filter(isAtRisk)).toEqual([])
  })

  test('in the background, as on Windows', () => {
    const { file, args, env, ownEnv } = backgroundLaunch(command, 'win32')
    const { status, stdout } = spawnSync(file, args, { env: { ...env, ...ownEnv }, encoding: 'utf8' })
    expect([status, stdout, args.filter(isAtRisk)]).toEqual([3, printed, []])
  })

  test('or is empty', async () => {
    expect(await run('')).toEqual({ ending: 0, output: '' })
  })
})

test('a missing folder is an error', async () => {
  await expect(run('true', { cwd: `${scratch().root}/gone` })).rejects.toThrow(/gone no longer exists/)
})

test.runIf(isLinux)(
  'the way that Windows stops a command finds its orphans, and children without its mark',
  async () => {
    const id = randomUUID()
    const command = '(sleep 600 & echo pid=$!); env -i sleep 600 & echo pid=$!; wait'
    const [marked, other] = [id, randomUUID()].map((each) => {
      onTestFinished(() => killMarkedRun(each))
      return start(command, { env: markOfRun(each) })
    })
    await expect.poll(() => pidsIn(marked.output() + other.output())).toHaveLength(4)
    await killMarkedRun(id)
    await expect.poll(() => pidsIn(marked.output()).filter(isRunning)).toEqual([])
    expect(pidsIn(other.output()).filter(isRunning)).toHaveLength(2)
  },
)

describe.skipIf(process.platform === 'win32')('on POSIX', () => {
  /** A child, an orphan, a job in its own group, one in its own session, and one that ignores SIGTERM. */
  const FAMILY = `
    sleep 600 & echo pid=$!
    (sleep 600 & echo pid=$!)
    (set -m; sleep 600 & echo pid=$!; wait) &
    '${process.execPath}' -e "console.log('pid=' + child_process.spawn('sleep', ['600'], { detached: true }).pid)" &
    bash -c 'trap "" TERM; echo pid=$$; exec sleep 600' &
    wait`

  test('the standard streams can be opened by name', async () => {
    const result = await run('cat /dev/stdin > /dev/stdout; echo err > /dev/stderr', { input: Buffer.from('in\n') })
    expect(result).toEqual({ ending: 0, output: 'in\nerr\n' })
  })

  test('it returns when the shell exits, and what was left running can be ended later', async () => {
    let leftover: LeftoverProcesses | undefined
    const { ending, output } = await run('sleep 600 & echo pid=$!', { onLeftRunning: (left) => (leftover = left) })
    expect([ending, pidsIn(output).map(isRunning)]).toEqual([0, [true]])
    await leftover?.end()
    expect(pidsIn(output).map(isRunning)).toEqual([false])
  })

  test('Stop ends the whole process tree', async () => {
    const stop = new AbortController()
    const { output, result } = start(FAMILY, { signal: stop.signal })
    await expect.poll(() => pidsIn(output())).toHaveLength(5)
    stop.abort()
    expect((await result).ending).toBe('stopped')
    await expect.poll(() => pidsIn(output()).filter(isRunning)).toEqual([])
  })

  test('a timeout ends a command that floods', async () => {
    const { ending, output } = await run('echo pid=$$; while :; do echo flood; done', { timeoutMs: 300 })
    expect([ending, pidsIn(output).filter(isRunning)]).toEqual(['timed-out', []])
  })

  test('a command that is killed, or kills its own group, has the usual status', async () => {
    expect((await run('kill -9 $$')).ending).toBe(137)
    expect((await run('kill 0')).ending).toBe(143)
  })

  test('a script that cleans up with `kill 0` keeps its output', async () => {
    expect((await run(`trap 'kill 0' EXIT; sleep 600 & echo done`)).output).toBe('done\n')
  })
})
