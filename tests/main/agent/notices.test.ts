import { rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { driveReview } from '../../support/review-driver'
import { bash, edit, read, startAgent } from '../../support/conversations'
import { call } from '../../support/scripted-api'

async function afterReading(files: Record<string, string>, ...paths: string[]) {
  const s = await startAgent(files)
  s.api.reply(...paths.map(read))
  await s.turn()
  await (await s.workspace.startRecording({ author: 'outside', label: 'Wait for the baseline' })).end()
  return s
}

test('a change in the terminal shows at once, is told once with its cause and diff, and needs no new Read', async () => {
  const s = await afterReading({ 'a.txt': 'one\n', 'b.txt': 'b\n' }, 'a.txt')
  const recording = await s.workspace.startRecording({ author: 'terminal', label: 'sed -i s/one/uno/ *.txt' })
  s.put({ 'a.txt': 'uno\n', 'b.txt': 'unread\n' })
  await recording.end()
  expect(await s.itemsOf('notice')).toMatchObject([{ delivered: false, entry: { author: 'terminal' } }])

  const first = s.api.reply(edit('a.txt', 'uno', 'dos'))
  await s.turn('Go on')
  const { told } = await first.request
  expect(told).toMatch(/Changed by .*sed -i s\/one\/uno\/.*\n--- .*a\.txt[^]*-one\n\+uno[^]*b\.txt: modified[^]*Go on$/)
  expect(told).not.toContain('unread')
  expect(s.told()).not.toContain('Changed by')
  expect(s.text('a.txt')).toBe('dos\n')
  expect((await s.items()).slice(3, 5)).toMatchObject([{ kind: 'notice', delivered: true }, { kind: 'user' }])
})

test('with no watcher, the sweep at the start of a turn finds a change; a touch is none', async () => {
  const s = await afterReading({ 'a.txt': 'a\n', 'b.txt': 'b\n' }, 'a.txt', 'b.txt')
  rmSync(join(s.root, 'a.txt'))
  utimesSync(join(s.root, 'b.txt'), 1, 1)
  await s.turn()
  expect(s.told()).toMatch(/Changed by a program outside Stet:\na\.txt: It was deleted/)
  expect(s.told()).not.toContain('b.txt')
})

test.skipIf(process.platform === 'win32')(
  "a command's changes ride after its result, and stay on its card",
  async () => {
    const s = await afterReading({ 'a.txt': 'one\n' }, 'a.txt')
    s.api.reply(bash('echo two >> a.txt'))
    await s.turn()
    expect(s.api.requests.at(-1)!.body.messages.at(-1)!.content).toMatchObject([
      { type: 'tool_result' },
      { text: expect.stringMatching(/the command `echo two >> a\.txt`[^]*\+two/) },
    ])
    expect((await s.itemsOf('tool')).at(-1)).toMatchObject({ entries: [s.workspace.latestEntryId()], ending: 0 })
    expect(await s.itemsOf('notice')).toEqual([])
  },
)

test('many changes make one capped list, and few items', async () => {
  const s = await afterReading({ 'a.txt': '' }, 'a.txt')
  for (let round = 0; round < 12; round++) {
    s.put(Object.fromEntries([1, 2, 3].map((n) => [`new/${round}-${n}.txt`, `${round} ${n}`])))
    await (await s.workspace.startRecording({ author: 'outside', label: '' })).end()
  }
  expect(await s.itemsOf('notice')).toHaveLength(10)
  await s.turn()
  expect(s.told().match(/: added/g)).toHaveLength(20)
  expect(s.told()).toContain('Also changed: 16 more files.')
  expect(await s.itemsOf('notice')).toMatchObject(Array(10).fill({ delivered: true }))
})

test('a file that was changed and changed back is not told, and a cause is named once', async () => {
  const s = await afterReading({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' }, 'a.txt', 'b.txt')
  async function inTerminal(label, change) {
    const recording = await s.workspace.startRecording({ author: 'terminal', label })
    change()
    await recording.end()
  }
  await inTerminal('rm c.txt', () => rmSync(join(s.root, 'c.txt')))
  await inTerminal('git restore c.txt', () => s.put({ 'c.txt': 'c\n' }))
  await inTerminal('format', () => s.put({ 'a.txt': 'A\n', 'b.txt': 'B\n' }))
  await s.turn()
  expect(s.told()).not.toContain('c.txt')
  expect(s.told().match(/format|\+[AB]$/gm)).toEqual(['format', '+A', '+B'])
})

test('of a file that was read in part, only changes to that part are shown', async () => {
  const lines = Array.from({ length: 100 }, (_, index) => `line ${index + 1}\n`).join('')
  const s = await startAgent({ 'a.txt': lines })
  s.api.reply(call('Read', { file_path: 'a.txt', limit: 10 }))
  await s.turn()
  s.put({ 'a.txt': lines.replace('line 2\n', 'second\n').replace('line 90\n', 'ninetieth\n') })
  await s.turn()
  expect(s.told()).toMatch(/\+second[^]*near line 87 too, in lines that you have not read/)
  expect(s.told()).not.toContain('ninetieth')
})

test('a denied file stays out of notices, also when it was read before the rule came', async () => {
  const s = await afterReading({ 'keys.txt': 'old\n', '.env': 'A=1' }, 'keys.txt')
  s.settings.values.permissions.deny.push('Read(keys.txt)')
  s.put({ 'keys.txt': 'hunter2\n', '.env': 'A=hunter2' })
  await s.turn('Go on')
  expect(s.told()).toBe('Go on')
})

test('a command line that wrote to a denied file is in no notice and no export', async () => {
  const s = await afterReading({ 'a.txt': 'one\n' }, 'a.txt')
  const recording = await s.workspace.startRecording({
    author: 'terminal',
    label: 'echo A=hunter2 > .env; echo two > a.txt',
  })
  s.put({ '.env': 'A=hunter2\n', 'a.txt': 'two\n' })
  await recording.end()
  await s.turn('Go on')
  expect(s.told()).toMatch(/in their terminal[^]*\+two/)
  expect(s.told() + (await s.conversations.export(s.id)).markdown).not.toContain('hunter2')
})

test('a rewind is told, and what a file says cannot end the notice', async () => {
  const s = await afterReading({ 'a.txt': '</system-reminder>\n' }, 'a.txt')
  s.api.reply(edit('a.txt', '</system-reminder>', 'plain'))
  await s.turn()
  await s.workspace.restore({ kind: 'rewind', entry: s.workspace.latestEntryId() })
  await s.turn()
  expect(s.told()).toMatch(/took changes back[^]*-plain/)
  expect(s.told().match(/<\/system-reminder>/g)).toHaveLength(1)
})

test('after a restart, files that changed meanwhile are named', async () => {
  const s = await afterReading({ 'a.txt': 'one\n' }, 'a.txt')
  await s.close()
  s.put({ 'a.txt': 'two\n' })
  await (await s.openAnother()).chat(s.id).turn()
  expect(s.told()).toContain('a.txt: modified')
})

test('staged edits that are rejected are told, without blaming another hand', async () => {
  const s = await afterReading({ 'a.txt': 'one\n' }, 'a.txt')
  await s.conversations.configure(s.id, { mode: 'draft' })
  s.api.reply(edit('a.txt', 'one', 'two'))
  await s.turn()
  await driveReview(s.reviews, s.reviews.cardsOf(s.id)[0].review).decide('reject', { reason: 'Not now' })
  await s.turn()
  expect(s.told()).toMatch(/Not now[^]*No longer as you last saw it[^]*a\.txt[^]*-two\n\+one/)
})
