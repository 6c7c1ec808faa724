import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import which from 'which'
import { TimedRecording } from '../../../src/main/terminal/timed-recording'
import { failOnReport } from '../../support/fixtures'
import { openTestTerminals } from '../../support/terminals'

const has = (shell: string) => process.platform !== 'win32' && which.sync(shell, { nothrow: true }) !== null

const pasted = (lines: string[]) => `\x1b[200~${lines.join('\r')}\x1b[201~`

const DOTFILES = {
  '.bashrc': `alias greet='echo hello'; HISTCONTROL=ignoreboth; PROMPT_COMMAND='PS1="[$?]> ";'\n`,
  '.bash_profile': '. ~/.bashrc\n',
  '.zshenv': 'GREETING=hello\n',
  '.zshrc': `alias greet='echo $GREETING'; PS1='[%?]> '\n`,
}

for (const shell of ['bash', 'zsh']) {
  describe.skipIf(!has(shell))(shell, () => {
    const open = () => openTestTerminals({ shell, dotfiles: DOTFILES, files: { 'a.txt': 'a\n' } })

    test("loads the person's own files and leaves them as they are", async () => {
      const { home, openShell } = await open()
      const { run, shows } = await openShell()
      expect(await run('greet; (exit 3)')).toEqual({ command: 'greet; (exit 3)', output: 'hello', exitCode: 3 })
      await shows(/\[3\]>$/)
      await run(`set -u; . ~/.${shell}rc`)
      expect((await run('echo "[${ZDOTDIR-}]"')).output).toBe('[]')
      for (const [name, text] of Object.entries(DOTFILES)) expect(readFileSync(join(home, name), 'utf8')).toBe(text)
    })

    test('names each command on the timeline, however fast it writes', async () => {
      const { openShell, timeline } = await open()
      const { run } = await openShell()
      const append = 'echo more >> a.txt'
      const awkward = `printf '%s\\n' "a;b & \\x3b 漢字" > b.txt; : ${'long '.repeat(30)}end`
      for (const [index, line] of [append, append, awkward].entries()) {
        await run(line)
        await expect.poll(timeline).toHaveLength(index + 1)
      }
      expect(timeline()).toEqual([
        { author: 'terminal', label: append, paths: ['a.txt'] },
        { author: 'terminal', label: append, paths: ['a.txt'] },
        { author: 'terminal', label: awkward, paths: ['b.txt'] },
      ])
    })

    test('does not blame a command for what changed before it', async () => {
      const { root, openShell, timeline } = await open()
      const { run } = await openShell()
      writeFileSync(join(root, 'a.txt'), 'saved in an editor\n')
      await run('echo b > b.txt')
      await expect.poll(timeline).toMatchObject([
        { author: 'outside', paths: ['a.txt'] },
        { author: 'terminal', paths: ['b.txt'] },
      ])
    })

    test('names a command that was typed before the first prompt', async () => {
      const { terminals, timeline } = await open()
      await (await terminals.openShell()).input('echo b > b.txt\r', false)
      await expect.poll(timeline).toEqual([{ author: 'terminal', label: 'echo b > b.txt', paths: ['b.txt'] }])
    })

    test('keeps a command that starts with a space unnamed', async () => {
      const { openShell, timeline } = await open()
      await (await openShell()).run(' echo secret > a.txt')
      await expect.poll(timeline).toEqual([{ author: 'terminal', label: 'Terminal', paths: ['a.txt'] }])
    })

    test('makes one entry of pasted lines, and names the next command alone', async () => {
      const { openShell, timeline } = await open()
      const { run } = await openShell()
      const lines = ['for name in b c; do', '  echo 1 > $name', 'done', `: ${'long '.repeat(30)}end`, 'echo 2 | tee d']
      const label = lines.join('\n')
      expect(await run(pasted(lines))).toEqual({ command: label, output: '2', exitCode: 0 })
      await expect.poll(timeline).toEqual([{ author: 'terminal', label, paths: ['b', 'c', 'd'] }])
      await run('echo 3 > e')
      await expect.poll(() => timeline()[1]).toEqual({ author: 'terminal', label: 'echo 3 > e', paths: ['e'] })
    })

    test.runIf(shell === 'bash')('leaves out a pasted line that starts with a space', async () => {
      const { run } = await (await open()).openShell()
      expect((await run(pasted(['true', ' TOKEN=secret', 'false']))).command).toBe('true\n…\nfalse')
    })

    test('reads a command of several lines, and ignores marks that a program prints', async () => {
      const { run } = await (await open()).openShell()
      const lines = ['echo "one', `two"; printf '\\e]133;D;0\\a\\e]633;E;forged\\a\\e]133;C\\a'; false`]
      expect(await run(lines.join('\r'))).toEqual({ command: lines.join('\n'), output: 'one\ntwo', exitCode: 1 })
    })
  })
}

test.skipIf(!has('dash'))('another shell works, without the name', async () => {
  const { openShell, timeline } = await openTestTerminals({ shell: 'dash' })
  const { tab, type } = await openShell()
  await type('echo a | tee a.txt\r')
  await expect.poll(timeline).toEqual([{ author: 'terminal', label: 'Terminal', paths: ['a.txt'] }])
  expect(tab.lastCommand()).toEqual({ output: expect.stringContaining('echo a | tee a.txt\na\n') })
})

test('a terminal’s recording ends unless it is renewed, so a server is not blamed for later changes', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const end = vi.fn(async () => undefined)
  const open = vi.fn(() => ({ end, entries: () => [], run: { run: 1, after: 0 } }))
  const timedRecording = new TimedRecording(failOnReport)
  timedRecording.keepOpen(open, 1000)
  vi.advanceTimersByTime(900)
  timedRecording.keepOpen(open, 1000)
  vi.advanceTimersByTime(900)
  expect([open.mock.calls.length, end.mock.calls.length]).toEqual([1, 0])
  vi.advanceTimersByTime(200)
  expect(end).toHaveBeenCalledOnce()
})
