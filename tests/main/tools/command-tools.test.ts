import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commandTools } from '../../../src/main/tools/command-tools'
import { SavedOutputs } from '../../../src/main/tools/commands/saved-outputs'
import { runCalls } from '../../../src/main/tools/run-calls'
import type { AgentContext, CallProgress } from '../../../src/main/tools/types'
import { failOnReport, fixedSettings } from '../../support/fixtures'
import { isRunning, pidsIn } from '../../support/processes'
import { openTestTerminals } from '../../support/terminals'

async function setUp(verdict: object = { allowed: true, place: 'project' }) {
  const opened = await openTestTerminals({ files: { 'a.txt': 'a\n' } })
  const stop = new AbortController()
  const updates: CallProgress[] = []
  const tool = (name: string) => commandTools(opened.terminals).find((other) => other.name === name)!

  async function call(name: string, input: unknown, conversation = 'one') {
    const context = {
      workspace: opened.workspace,
      settings: fixedSettings(),
      outputs: new SavedOutputs(opened.home),
      folder: {},
      isPlanning: () => false,
      permissions: { allowCommand: async () => verdict },
      turn: { conversation },
      signal: stop.signal,
      report: failOnReport,
      reads: { endReply() {} },
    } as unknown as AgentContext
    const listener = { progress: (_id, update: CallProgress) => updates.push(update), finished() {} }
    const [{ content, isError = false }] = await runCalls(
      [{ id: 'call', name, input }],
      [tool(name)],
      context,
      listener,
    )
    return { text: content as string, isError }
  }
  async function startInBackground(command: string) {
    const { text } = await call('Bash', { command, run_in_background: true })
    return { shell_id: /shell_id (\w+)/.exec(text)![1]! }
  }
  const live = () => updates.map(({ output = '' }) => output).join('')
  return { ...opened, stop, updates, tool, call, startInBackground, live }
}

test("a command's changes are one entry under its command line, also when it fails", async () => {
  const { call, updates, workspace } = await setUp()
  const command = 'rm a.txt; echo b > b.txt; echo broke >&2; exit 3'
  expect(await call('Bash', { command })).toEqual({ text: 'broke\n\nExit status 3', isError: true })
  const entries = workspace.entriesAfter(0)
  expect(entries).toMatchObject([{ author: 'command', label: command, conversation: 'one', fileCount: 2 }])
  expect(updates).toEqual(expect.arrayContaining([{ ending: 3 }, { entries: [entries[0]!.id] }]))
  expect(await call('Bash', { command: 'true' })).toEqual({ text: '(no output)', isError: false })
})

test('a sweep in the middle of a command hides none of its changes from its card', async () => {
  const { call, live, updates, workspace, root } = await setUp()
  const result = call('Bash', { command: 'touch one; echo ready; until [ -e two ]; do sleep 0.02; done' })
  await expect.poll(live).toBe('ready\n')
  await workspace.sweep()
  writeFileSync(join(root, 'two'), '')
  await result
  const changes = await workspace.views.ofCommand({ ids: updates.at(-1)!.entries! }, 8)
  expect(changes?.files.map(({ path }) => path)).toEqual(['one', 'two'])
})

test('long output keeps its head and its tail', async () => {
  const { text } = await (await setUp()).call('Bash', { command: 'seq 500000' })
  expect(text).toMatch(/^1\n2\n[^]*\n\[… [\d,]+ characters left out …\]\n[^]*\n499999\n500000\n+\[The rest .*\]$/)
  expect(text.length).toBeLessThan(31_000)
})

test('output is live, and what came before Stop is kept', async () => {
  const { call, live, stop, timeline } = await setUp()
  const result = call('Bash', { command: 'touch made; echo started; sleep 600' })
  await expect.poll(live).toBe('started\n')
  stop.abort()
  expect(await result).toEqual({ text: expect.stringMatching(/^started\n\n.*stopped/), isError: true })
  expect(timeline()).toMatchObject([{ author: 'command', paths: ['made'] }])
})

test('a timeout says what to do next', async () => {
  const result = await (await setUp()).call('Bash', { command: 'sleep 600', timeout: 50 })
  expect(result).toEqual({ text: expect.stringMatching(/timed out after 0.05 s.*run_in_background/), isError: true })
})

test('a declined command does not run', async () => {
  const { root, call } = await setUp({ allowed: false, report: 'Declined.' })
  expect(await call('Bash', { command: 'touch ran' })).toEqual({ text: 'Declined.', isError: true })
  expect(existsSync(join(root, 'ran'))).toBe(false)
})

test('a command that no shell could be given is refused', async () => {
  const { input } = (await setUp()).tool('Bash')
  for (const command of [' ', 'a\0b', 'é'.repeat(70_000)]) expect(input.safeParse({ command }).success).toBe(false)
})

describe.skipIf(process.platform === 'win32')('in the background', () => {
  test('a server gets a tab, is read piece by piece, and is ended with all it started', async () => {
    const { call, startInBackground, terminals, updates } = await setUp()
    const command = 'sleep 600 & echo pid=$!; read -s line; echo "got $line"; wait'
    const shell = await startInBackground(command)
    expect(terminals.list()).toEqual([{ id: shell.shell_id, kind: 'background', title: command }])
    expect(updates).toEqual([{ ranIn: 'project' }, { run: { run: 1, after: 0 } }, { terminal: shell.shell_id }])

    let heard = ''
    const listen = async () => (heard += (await call('BashOutput', shell)).text)
    await expect.poll(listen).toMatch(/pid=\d+\n\nStill running/)
    await terminals.find(shell.shell_id)?.input('a key\r', false)
    await expect.poll(listen).toContain('got a key')
    expect(pidsIn(heard).map(isRunning)).toEqual([true])

    expect((await call('KillShell', shell, 'another')).isError).toBe(true)
    expect((await call('KillShell', shell)).text).toBe('(no new output)\n\nEnded.')
    expect(pidsIn(heard).map(isRunning)).toEqual([false])
  })

  test('its last output, its status and its changes outlast it and its tab', async () => {
    const { call, startInBackground, terminals, timeline } = await setUp()
    const command = `touch made; yes ${'x'.repeat(70)} | head -n 4000; echo last; exit 4`
    const shell = await startInBackground(command)
    await expect.poll(terminals.list).toMatchObject([{ exitCode: 4 }])
    await terminals.closeTab(shell.shell_id)
    expect((await call('BashOutput', shell)).text).toMatch(
      /x\nlast\n+\[The rest of the output is in .*\]\n\nEnded with exit status 4\.$/,
    )
    expect(timeline()).toEqual([{ author: 'command', label: command, paths: ['made'] }])
  })

  test('closing the project ends it, and what a plain command left running', async () => {
    const { call, startInBackground, terminals } = await setUp()
    const left = pidsIn((await call('Bash', { command: 'sleep 600 & echo pid=$!' })).text)
    const shell = await startInBackground('sleep 600')
    expect(left.map(isRunning)).toEqual([true])
    await terminals.close()
    expect(left.map(isRunning)).toEqual([false])
    expect((await call('BashOutput', shell)).text).toContain('Ended with exit status 129')
  })
})
