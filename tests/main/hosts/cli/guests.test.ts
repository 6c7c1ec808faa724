import { readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { scriptedGuest } from '../../../support/guest'
import { writeFiles } from '../../../support/scratch'
import { isLinux } from '../../../support/system'
import { eventsOf, setUp } from './harness'

async function withGuest() {
  const s = await setUp(undefined, { ANTHROPIC_API_KEY: '' })
  const guest = scriptedGuest(join(s.base, 'guest'))
  writeFiles(s.home, { 'settings.json': JSON.stringify(guest.settings) })
  return { ...s, guest }
}

test('stet run --agent works in a draft with no key, and --continue goes on with that agent', async () => {
  const s = await withGuest()
  s.guest.will({ plan: { Edit: 'pending' } }, { write: 'a.txt', text: 'two\n' }, { run: 'touch b' }, { say: 'Edited.' })
  const first = await s.stet(['run', '--agent', 'scripted', '--mode', 'acceptEdits', '--json', 'Go'])
  const [draft] = await s.drafts()
  expect(eventsOf(first.stdout).filter(({ type }) => type !== 'text')).toMatchObject([
    { type: 'start' },
    { type: 'plan', steps: [{ text: 'Edit', status: 'pending' }] },
    { type: 'tool', name: 'Edit', isError: false },
    { type: 'tool', name: 'Bash', isError: true, output: expect.stringContaining('Nobody could be asked') },
    { type: 'result', outcome: 'done', draft: draft.id },
  ])
  expect([s.read('a.txt'), draft.files]).toEqual(['one\n', [{ path: 'a.txt', change: 'modified' }]])

  s.guest.will({ call: { title: 'Fetch \x1b[2Jit' } }, { form: 'Which?', properties: { n: { type: 'number' } } })
  const terminal = s.onTerminal(['run', '--continue', 'More'])
  await terminal.shows(/scripted asks: Fetch \S+\[2Jit\s+1\. Yes, always\s+2\. Yes\s+3\. No\s+Its number/)
  terminal.pty.write('2\r')
  await terminal.shows(/A number/)
  terminal.pty.write('7\r')
  expect(await terminal.exited).toBe(0)
  expect(s.guest.got('answer').slice(-2)).toEqual(['yes', { action: 'accept', content: { n: 7 } }])
  expect(s.guest.got('session/load')).toHaveLength(1)

  const unknown = await s.stet(['run', '--agent', 'nobody', 'Go'])
  expect(unknown).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('claude-code, codex, gemini, opencode, scripted'),
  })
})

test.runIf(isLinux)("stet draft run opens a preset's folders for its program alone", async () => {
  const s = await setUp()
  const [home, bin] = [join(s.base, 'person'), join(s.base, 'programs')]
  const script = '#!/bin/sh -e\ncat ~/.claude/.credentials.json ~/.claude.json; echo $OWN_TOKEN > ~/.claude/history\n'
  writeFiles(s.base, {
    'person/.claude/.credentials.json': 'signed in ',
    'programs/claude': script,
    'programs/other': script,
  })
  writeFiles(s.home, { 'settings.json': JSON.stringify({ agents: { 'claude-code': { env: { OWN_TOKEN: 'new' } } } }) })
  s.sh(`chmod +x ${bin}/*`)
  const env = { HOME: home, PATH: `${bin}${delimiter}${process.env.PATH}`, CLAUDE_CONFIG_DIR: '' }

  expect(await s.stet(['draft', 'run', '--network', '--', 'other'], env)).toMatchObject({ status: 1, stdout: '' })
  expect(await s.stet(['draft', 'run', '--network', '--', 'claude'], env)).toMatchObject({
    ...{ status: 0, stdout: 'signed in {}' },
    stderr: expect.stringContaining(`What Claude Code writes in these is real: ${home}/.claude`),
  })
  expect(readFileSync(join(home, '.claude/history'), 'utf8')).toBe('new\n')
})
