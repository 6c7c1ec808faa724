import { describe, expect, onTestFinished, test } from 'vitest'
import { RunningTurns } from '../../../../src/main/conversation/running-turns'
import { call } from '../../../support/api-replies'
import { startAgent } from '../../../support/conversations'
import { failOnReport } from '../../../support/fixtures'
import { isRunning, pidsIn } from '../../../support/processes'
import { spawnStet, STET_BIN } from '../../../support/stet-process'
import { isWindows } from '../../../support/system'
import { bash, read, write } from '../../../support/tool-calls'
import { setUp } from './harness'

const RUN = ['run', '--mode', 'acceptEdits', '--allow', 'Bash', 'Go']
/** Git Bash numbers processes in a way of its own. */
const HANG = isWindows
  ? `node -e "fs.appendFileSync('pids', 'pid=' + process.pid + ' '); setTimeout(Object, 600000)"`
  : 'echo pid=$$ >> pids; exec sleep 600'

async function setUpRun(settings = {}) {
  const project = await setUp({ 'a.txt': 'one\n', '.gitignore': 'pids\n' })
  project.sh(`echo '${JSON.stringify(settings)}' > '${project.home}/settings.json'`)
  const pids = () => pidsIn(project.read('pids'))
  async function runUntil(count: number) {
    const running = spawnStet(RUN, project.options())
    onTestFinished(() => void running.child.kill('SIGKILL'))
    await expect.poll(() => pids().filter(isRunning)).toHaveLength(count)
    return running
  }
  return { ...project, pids, runUntil }
}

// On Windows its commands outlive it.
describe.skipIf(isWindows)('when Stet is killed', () => {
  test('its commands end: left running, in the background and in the foreground', async () => {
    const { api, pids, runUntil, sh } = await setUpRun()
    const stubborn = `bash -c 'trap "" HUP TERM; ${HANG}'`
    const inOwnGroup = `(set -m; bash -c '${HANG}' & wait)`
    api.reply(
      bash(`bash -c '${HANG}' &`),
      call('Bash', { command: `${stubborn} & ${stubborn}`, run_in_background: true }),
      bash(`${inOwnGroup} & (${stubborn} &); bash -c '${HANG}'; rm a.txt`),
    )
    const { child } = await runUntil(6)
    child.kill('SIGKILL')
    await expect.poll(() => pids().filter(isRunning)).toEqual([])
    expect(sh('cat a.txt')).toBe('one\n')
  })

  test('a hook ends, and the dead turn holds up no rewind', async () => {
    const { api, pids, runUntil, stet } = await setUpRun({ hooks: { afterWrite: [{ command: HANG }] } })
    api.reply(write('b.txt', 'b\n'))
    const { child } = await runUntil(1)
    child.kill('SIGKILL')
    await expect.poll(() => pids().filter(isRunning)).toEqual([])
    expect(await stet(['rewind', '1'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^delete +b.txt/m) })
  })
})

describe('a turn in another process', () => {
  test.each(['rewind', 'undo'])('is stopped before %s, but not for a dry run or a wrong ID', async (verb) => {
    const { api, pids, runUntil, stet, read: text } = await setUpRun()
    api.reply(read('a.txt'))
    api.reply(write('a.txt', 'two\n'), bash(HANG), bash('echo three > a.txt'))
    const { ended } = await runUntil(1)
    expect((await stet([verb, '1', '--dry-run'])).status).toBe(0)
    expect((await stet([verb, '99'])).stderr).toContain('no entry #99')
    expect(pids().filter(isRunning)).toHaveLength(1)

    expect((await stet([verb, '1'])).stdout).toMatch(/^Stopped the agent[^]*change +a.txt/)
    expect(pids().filter(isRunning)).toEqual([])
    await ended
    expect(text('a.txt')).toBe('one\n')
  })

  test("goes on when the rewind is its own agent's command", async () => {
    const { api, stet, read: text } = await setUpRun()
    api.reply(bash('echo two > a.txt'), bash(`'${process.execPath}' '${STET_BIN}' undo 1`))
    expect((await stet(RUN)).status).toBe(0)
    expect(text('a.txt')).toBe('one\n')
  })

  test("is stopped by a window's restore", async () => {
    const { api, send, idle, text, openAnother } = await startAgent()
    api.reply(bash(HANG))
    await send('Go')
    await expect.poll(() => pidsIn(text('pids'))).toHaveLength(1)
    await (await openAnother()).conversations.stopInAllProcesses()
    expect(pidsIn(text('pids')).filter(isRunning)).toEqual([])
    expect(await idle()).toEqual({ outcome: 'stopped' })
  })

  test('that does not stop makes the restore fail', async () => {
    const turns = new RunningTurns((await startAgent()).store, failOnReport)
    const leave = turns.enter('suspended', () => undefined)
    await expect(turns.stopAll({ patienceMs: 0 })).rejects.toThrow('did not stop')
    leave()
    expect(await turns.stopAll()).toBe(false)
  })
})
