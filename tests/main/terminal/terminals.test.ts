import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import which from 'which'
import { Screen } from '../../../src/main/terminal/screen'
import type { TerminalSnapshot } from '../../../src/shared/terminal'
import { isRunning, pidsIn } from '../../support/processes'
import { openTestTerminals } from '../../support/terminals'

async function redraw({ data, cols, rows }: TerminalSnapshot) {
  const screen = new Screen({ cols, rows })
  await new Promise<void>((resolve) => screen.terminal.write(data, resolve))
  return screen
}

describe.skipIf(process.platform === 'win32')('a terminal', () => {
  test('starts in the project, knows its size, and keeps secrets from its programs', async () => {
    const { root, openShell } = await openTestTerminals()
    vi.stubEnv('ANTHROPIC_API_KEY', 'secret')
    const { tab, run } = await openShell()
    tab.session.resize({ cols: 101, rows: 33 })
    const { output } = await run('pwd; stty size; echo $TERM; env | grep -E "^(ANTHROPIC_API|STET_NONCE)"')
    expect(output).toBe(`${root}\n33 101\nxterm-256color`)
  })

  test('is drawn again from its snapshot, with scrollback and wide characters', async () => {
    const { run, tab, text, atPrompt } = await (await openTestTerminals()).openShell()
    await run('seq 300; printf "\\e[31m漢字 😀 é\\e[0m\\n"')
    await atPrompt()
    const copy = await redraw(await tab.session.attach())
    expect(copy.read(0, copy.lastLine)).toBe(text())
    expect(text()).toMatch(/^1\n2\n[^]*\n300\n漢字 😀 é\n/m)
    expect(copy.cursorLine).toBe(tab.session.screen.cursorLine)
  })

  test('loses and repeats nothing when a window attaches in the middle of a stream', async () => {
    const { openShell, events } = await openTestTerminals()
    const { tab, type, shows, text } = await openShell()
    await type('seq 2000; for i in $(seq 2000); do echo more $i; done; echo fin""ished\r')
    await shows(/^2000$/m)
    const [, snapshot] = await Promise.all([tab.session.attach(), tab.session.attach()])
    await shows(/finished\n.*[$#]$/)
    const later = events.map((event) =>
      event.type === 'terminal.output' && event.offset > snapshot.offset ? event.data : '',
    )
    const copy = await redraw({ ...snapshot, data: snapshot.data + later.join('') })
    expect(copy.read(0, copy.lastLine)).toBe(text())
  })

  test('keeps the modes of a full-screen program in its snapshot', async () => {
    const { run, tab } = await (await openTestTerminals()).openShell()
    await run('printf "\\e[?1049h\\e[?25l\\e[?1002;1006h\\e[2;20r"')
    const copy = await redraw(await tab.session.attach())
    expect(copy.terminal.buffer.active.type).toBe('alternate')
    expect(copy.terminal.modes.mouseTrackingMode).toBe('drag')
    for (const mode of ['[?25l', '[?1006h', '[2;20r']) expect(await copy.serialize()).toContain(`\x1b${mode}`)
  })

  test('answers a program that asks where the cursor is, with a window attached or not', async () => {
    const { run, tab } = await (await openTestTerminals()).openShell()
    const ask = async () => (await run('read -rsd R -p $\'\\e[6n\' at; echo "${at#*;}"')).output
    expect(await ask()).toBe('1')
    await tab.session.attach()
    expect(await ask()).toBe('1')
  })

  test("answers for colours with the window's, in the order of the queries", async () => {
    const { terminals, openShell } = await openTestTerminals()
    const { run } = await openShell()
    const ansi = Array.from({ length: 16 }, () => '#010203')
    terminals.setColours({ foreground: '#112233', background: '#aabbcc', cursor: '#000000', ansi })
    const queries = String.raw`\e]10;?;?\a\e]4;1;?;67;?;255;?;256;?\a\e[5n`
    const { output } = await run(`read -rsd n -p $'${queries}' told; echo "$told" | tr -cs '[:alnum:];:/' ' '`)
    expect(output).toContain(
      '10;rgb:1111/2222/3333 11;rgb:aaaa/bbbb/cccc 4;1;rgb:0101/0202/0303 4;67;rgb:5f5f/8787/afaf 4;255;rgb:eeee/eeee/eeee 0',
    )
  })

  test('of a background command goes once five more have ended, but its last output is still told', async () => {
    const { terminals, workspace, root } = await openTestTerminals()
    async function start(command: string) {
      const recording = workspace.recordRunningCommand({ author: 'command', label: command })
      return terminals.startInBackground({ command, place: { cwd: root, recording }, owner: 'agent' })
    }
    const server = await start('sleep 600')
    const ids: string[] = []
    for (let count = 0; count < 7; count++) {
      const { info, finished } = await start(`echo ${count}`)
      ids.push(info.id)
      await finished
    }
    await expect.poll(() => terminals.list().map(({ id }) => id)).toEqual([server.info.id, ...ids.slice(2)])
    const first = terminals.findBackground(ids[0], 'agent')!
    expect([first.running, first.info.exitCode, first.output.take().sent]).toEqual([undefined, 0, '0\n'])
  })

  test.skipIf(!which.sync('vim', { nothrow: true }))('runs vim, and names it on the timeline', async () => {
    const { root, openShell, timeline } = await openTestTerminals({ files: { 'a.txt': 'old\n' } })
    const { type, shows } = await openShell()
    await type('vim -n -u NONE a.txt\r')
    await shows(/^old\n~/)
    await type(':%s/.*/new/|wq\r')
    await expect.poll(timeline).toEqual([{ author: 'terminal', label: 'vim -n -u NONE a.txt', paths: ['a.txt'] }])
    expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('new\n')
  })

  test('holds a flood back for a window that lags, and Ctrl-C still gets through', async () => {
    const { openShell, events } = await openTestTerminals()
    const { tab, type } = await openShell()
    const sent = () =>
      events.reduce((sum, event) => sum + (event.type === 'terminal.output' ? event.data.length : 0), 0)
    await tab.session.attach()
    await type(`bash -c 'echo $$ > pid; exec yes ${'flood'.repeat(10)}'\r`)
    await expect.poll(sent).toBeGreaterThan(200_000)
    await type('\x03')
    await expect.poll(() => tab.session.pty.hasForegroundJob()).toBe(false)
    expect(sent()).toBeLessThan(600_000)
    await tab.session.attach()
    await expect.poll(() => tab.lastCommand().exitCode).toBe(130)
  })

  test('takes a flood to its end with no window attached', async () => {
    const { run } = await (await openTestTerminals()).openShell()
    const { output } = await run(`yes ${'x'.repeat(70)} | head -n 40000; echo end`)
    expect(output).toMatch(/^\[… earlier output left out …\]\n(x{70}\n){199}end$/)
  })

  test('leaves no process behind when it is closed', async () => {
    const { terminals, openShell } = await openTestTerminals()
    const { type, text, tab } = await openShell()
    await type('echo pid=$$; nohup sleep 600 &>/dev/null & echo pid=$!; sleep 600 & echo pid=$!; disown; ')
    await type(`bash -c 'trap "" HUP TERM; echo pid=$$; exec sleep 600'\r`)
    await expect.poll(() => pidsIn(text()).filter(isRunning)).toHaveLength(4)
    const pids = pidsIn(text())
    await terminals.closeTab(tab.info.id)
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
    expect(terminals.list()).toEqual([])
  })

  test('goes when its shell exits, but stays to show why a shell could not start', async () => {
    const { terminals, openShell, settings } = await openTestTerminals()
    await (await openShell()).type('exit 0\r')
    await expect.poll(terminals.list).toEqual([])
    settings.values.shell = 'false'
    await terminals.openShell()
    await expect.poll(terminals.list).toMatchObject([{ title: 'false', exitCode: 1 }])
    settings.values.shell = 'no-such-shell'
    await expect(terminals.openShell()).rejects.toThrow(/"no-such-shell" was not found/)
  })

  test('that is still opening is ended with the project', async () => {
    const { terminals } = await openTestTerminals()
    const opening = terminals.openShell()
    await terminals.close()
    expect((await opening).info.exitCode).toBeDefined()
    await expect(terminals.openShell()).rejects.toThrow('The project is closed.')
  })
})
