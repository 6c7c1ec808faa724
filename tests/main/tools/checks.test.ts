import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, readdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { agentAtWork, edit, move, read, remove, write } from './agent-at-work'

const TOKEN = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`
const onWindows = process.platform === 'win32'

test('a secret may not go into an instruction file, by any tool, whole or in parts', async () => {
  const agent = await agentAtWork({ 'AGENTS.md': `key: ${TOKEN.slice(0, 20)}…\n`, 'keys.txt': TOKEN })
  expect(await agent.call(edit('AGENTS.md', 'key', TOKEN))).toMatchObject({
    refusal: 'secret',
    content: expect.not.stringContaining(TOKEN),
  })
  expect((await agent.call(read('AGENTS.md'), edit('AGENTS.md', '…', TOKEN.slice(20)))).refusal).toBe('secret')
  expect((await agent.call(write('skills/a/SKILL.md', TOKEN))).refusal).toBe('secret')
  expect((await agent.call(move('keys.txt', 'CLAUDE.md'))).refusal).toBe('secret')
  expect((await agent.call(write('notes.txt', TOKEN))).isError).toBeUndefined()
})

test('each check refuses with its own reason, and the earliest one wins', async () => {
  const agent = await agentAtWork({
    'a.txt': 'one one\n',
    'i.bin': 'a\0',
    'n.ipynb': '{"cells": []}',
    'src/config.ts': '',
    'big.txt': '',
  })
  truncateSync(join(agent.root, 'big.txt'), 257 * 1024 * 1024)
  const refusals = [
    ['same-text', edit('//host/share', 'a\r\n', 'a\n')],
    ['lone-surrogate', edit('a.txt', 'one', '\ud83d')],
    ['unc', edit('\\\\host\\share\\a', 'a', 'b')],
    ['outside', write('../x.txt', '')],
    ['denied', write('.git/hooks/pre-commit', '')],
    ['denied', read('sub/.env.local')],
    ['folder', edit('src', 'a', 'b')],
    ['folder', write('new/', '')],
    ['binary', edit('i.bin', 'a', 'b')],
    ['binary', write('i.bin', 'b')],
    ['too-large', edit('big.txt', 'a', 'b')],
    ['too-large', read('big.txt')],
    ['missing', edit('gone.ipynb', 'a', 'b')],
    ['not-empty', edit('a.txt', '', 'b')],
    ['notebook', edit('n.ipynb', 'cells', 'b')],
    ['unread', edit('a.txt', 'absent', 'b')],
    ['unread', write('a.txt', 'b')],
    ['unread', remove('a.txt')],
  ]
  for (const [reason, call] of refusals) expect([call, (await agent.call(call)).refusal]).toEqual([call, reason])

  expect((await agent.call(edit('src/config.js', 'a', 'b'))).content).toContain('Did you mean src/config.ts?')
  expect((await agent.call(read('a.txt'), edit('a.txt', 'one', 'b'))).content).toMatch(
    /2 matches in a\.txt, on line 1\. .*replace_all/,
  )
  expect((await agent.call(write('a.txt', 'one one\n'))).refusal).toBe('no-change')
  expect((await agent.call(read('n.ipynb'), write('n.ipynb', '{'))).refusal).toBe('breaks-notebook')
  expect((await agent.call(write('.env.example', 'A=\n'))).isError).toBeUndefined()
})

test.skipIf(onWindows)(
  'links lead neither out of the project nor into a denied file, and odd files are refused',
  async () => {
    const agent = await agentAtWork(
      { '.env': 'A=1', 'locked.txt': 'a', 'own/a.txt': 'a' },
      { settings: { permissions: { allow: [], deny: ['Edit(own/**)'] } } },
    )
    for (const [name, target] of Object.entries({ notes: '.env', up: '..', dangling: '../nothing', loop: 'loop' })) {
      symlinkSync(target, join(agent.root, name))
    }
    chmodSync(join(agent.root, 'locked.txt'), 0o444)
    execFileSync('mkfifo', [join(agent.root, 'pipe')])
    const calls = [
      read('notes'),
      write('up/x', ''),
      write('dangling', ''),
      write('locked.txt', ''),
      read('pipe'),
      write('locked.txt/a', ''),
      write('own/b', ''),
      read('own/a.txt'),
    ]
    expect((await agent.reply(...calls)).map(({ refusal }) => refusal)).toEqual([
      ...['denied', 'outside', 'outside', 'read-only', 'special-file', 'under-a-file', 'denied', undefined],
    ])
    expect((await agent.call(read('loop'))).content).toContain('form a loop')
  },
)

test('Write needs every line seen, over several Reads and the edits between them', async () => {
  const agent = await agentAtWork({ 'a.txt': '1\n2\n3\n4\n5\n6\n', 'long.txt': `${'x'.repeat(2001)}\nb\n` })
  await agent.call(read('a.txt', { limit: 3 }), edit('a.txt', '2', '2\n2b'), read('a.txt', { offset: 6 }))
  expect(await agent.call(write('a.txt', 'new'))).toMatchObject({
    refusal: 'partly-read',
    content: expect.stringContaining('lines 5)'),
  })
  await agent.call(read('a.txt', { offset: 5, limit: 1 }), write('a.txt', 'new'))
  expect(agent.text('a.txt')).toBe('new')
  expect((await agent.call(read('long.txt'), write('long.txt', ''))).refusal).toBe('partly-read')
})

test('a stale write is refused with the diff, and can then be sent again', async () => {
  const agent = await agentAtWork({ 'a.txt': 'a = 1\nb = 2\n' })
  await agent.call(read('a.txt'))
  agent.change({ 'a.txt': 'a = 9\nb = 2\n' })
  expect(await agent.call(edit('a.txt', 'b = 2', 'b = 3'))).toMatchObject({
    refusal: 'stale',
    content: expect.stringContaining('+a = 9'),
  })
  await agent.call(edit('a.txt', 'b = 2', 'b = 3'))
  expect(agent.text('a.txt')).toBe('a = 9\nb = 3\n')

  rmSync(join(agent.root, 'a.txt'))
  expect(await agent.call(write('a.txt', 'back'))).toMatchObject({
    refusal: 'stale',
    content: expect.stringContaining('deleted'),
  })
  expect(existsSync(join(agent.root, 'a.txt'))).toBe(false)
})

test('apply-if-unique lets through only an Edit that matches once, and tells of the change', async () => {
  const agent = await agentAtWork({ 'a.txt': 'a\nb\n' }, { settings: { staleEdits: 'apply-if-unique' } })
  await agent.call(read('a.txt'))
  agent.change({ 'a.txt': 'A\nb\n' })
  const [edited, written] = await agent.reply(edit('a.txt', 'b', 'c'), write('a.txt', 'a\nc\n'))
  expect(edited.content).toMatch(/\+A\n[^]*Edited a\.txt/)
  expect([written.isError, agent.text('a.txt')]).toEqual([true, 'A\nc\n'])
  agent.change({ 'a.txt': 'A\nc\nc\n' })
  expect((await agent.call(edit('a.txt', 'c', 'd', { replace_all: true }))).refusal).toBe('stale')
})

test("the project's settings must stay valid, and always wait for a decision", async () => {
  const agent = await agentAtWork()
  const invalid = await agent.call(write('.stet/settings.json', '{"staleEdits": "maybe"}'))
  expect(invalid).toMatchObject({ refusal: 'invalid-settings', content: expect.stringContaining('"staleEdits"') })
  const valid = agent.call(write('.stet/settings.json', '{}'))
  await agent.decide(await agent.card(), 'reject')
  expect((await valid).notAsProposed).toBe('rejected')
})

test('a refusal changes nothing', async () => {
  const agent = await agentAtWork()
  const text = fc.array(fc.constantFrom('a', 'b', '\n', 'é', '\ud83d'), { maxLength: 3 }).map((parts) => parts.join(''))
  const bytes = fc
    .array(fc.constantFrom(0x61, 0x62, 0x0a, 0x0d, 0xe9, 0xff, 0xfe), { maxLength: 8 })
    .map((list) => Buffer.from(list))
  const edits = fc.array(fc.record({ old_string: text, new_string: text, replace_all: fc.boolean() }), {
    minLength: 1,
    maxLength: 2,
  })
  await fc.assert(
    fc.asyncProperty(bytes, edits, async (before, edits) => {
      agent.change({ 'a.txt': before })
      const { isError = false, refusal } = await agent.call(read('a.txt'), {
        name: 'MultiEdit',
        input: { file_path: 'a.txt', edits },
      })
      expect([agent.bytes('a.txt').equals(before), refusal !== undefined]).toEqual([isError, isError])
      expect(readdirSync(agent.root)).toEqual(['a.txt'])
    }),
    { numRuns: 200 },
  )
})
