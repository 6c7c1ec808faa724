import { expect, test } from 'vitest'
import { hunksIn } from '../../../src/shared/diff'
import type { Files } from '../../support/scratch'
import { CONVERSATION, numbered, openReviews, reopenReviews, replacing } from './harness'

const openDraft = (files: Files) => openReviews(files, { mode: 'draft' })

test("a draft's edits are shown as one change, and written as one entry", async () => {
  const bench = await openDraft({ 'a.txt': numbered(30), 'old.txt': 'o\n', 'gone.txt': 'g\n' })
  await bench.propose({ 'a.txt': replacing('line 2\n', 'first\n') })
  await bench.propose({ 'a.txt': replacing('first', 'again') })
  await bench.propose({ 'between.txt': { from: 'old.txt' } })
  await bench.propose({ 'between.txt': 'o\nmore\n' })
  await bench.propose({ 'new.txt': { from: 'between.txt' } })
  await bench.propose({ 'gone.txt': null })
  expect([await bench.seen('old.txt'), await bench.seen('new.txt')]).toEqual([null, 'o\nmore\n'])
  expect([bench.text('a.txt'), bench.workspace.latestEntryId()]).toEqual([numbered(30), 0])

  const draft = await bench.draft()
  expect(await draft.rows()).toMatchObject([
    { path: 'a.txt', change: 'modified', counts: { added: 1, removed: 1 } },
    { path: 'gone.txt', change: 'deleted' },
    { path: 'new.txt', movedFrom: 'old.txt', counts: { added: 1, removed: 0 } },
  ])
  await draft.decide('accept')
  expect(['a.txt', 'old.txt', 'between.txt', 'new.txt', 'gone.txt'].map(bench.text)).toEqual([
    numbered(30, { 2: 'again\n' }),
    null,
    null,
    'o\nmore\n',
    null,
  ])
  expect(bench.workspace.entriesAfter(0)).toMatchObject([{ author: 'agent', conversation: CONVERSATION }])
  expect(new Set(bench.statuses())).toEqual(new Set(['applied']))
  expect(bench.takeNotices()).toEqual([expect.stringMatching(/applied your draft.*a.txt, new.txt, gone.txt/)])
})

test('a draft is decided by file and by hunk, and each card shows and reverts its own part', async () => {
  const bench = await openDraft({ 'a.txt': numbered(40), 'b.txt': 'b\n' })
  const kept = await bench.propose({ 'a.txt': replacing('line 2\n', 'kept\n') })
  const half = await bench.propose({ 'a.txt': (text) => text.replace('line 12', 'half').replace('line 22', 'lost') })
  await bench.propose({ 'a.txt': replacing('line 35', 'dropped') })
  await bench.propose({ 'b.txt': 'B\n' })
  const draft = await bench.draft()
  const rejectedHunks = (await draft.hunks('a.txt')).slice(2).map(({ id }) => id)
  await draft.decide('accept', { rejectedHunks, rejectedFiles: ['b.txt'], reason: 'Less' })

  expect(['a.txt', 'b.txt'].map(bench.text)).toEqual([numbered(40, { 2: 'kept\n', 12: 'half\n' }), 'b\n'])
  expect(bench.statuses()).toEqual(['applied', 'partly-applied', 'rejected', 'rejected'])
  expect(bench.takeNotices()).toEqual([expect.stringMatching(/b\.txt[^]*\+lost[^]*\+dropped[^]*said: Less/)])
  expect((await bench.written(half)).flatMap(hunksIn)).toHaveLength(1)

  await bench.revert(kept)
  expect(bench.text('a.txt')).toBe(numbered(40, { 12: 'half\n' }))
  await bench.revert(half)
  expect(bench.text('a.txt')).toBe(numbered(40))
  expect(bench.statuses()).toEqual(['reverted', 'reverted', 'rejected', 'rejected'])
})

test('a draft that has changed since it was shown writes nothing', async () => {
  const bench = await openDraft({ 'a.txt': numbered(30), 'b.txt': 'b\n' })
  const early = await bench.propose({ 'a.txt': replacing('line 25', 'agent') })
  const later = await bench.propose({ 'b.txt': 'B\n' })
  await expect(bench.accept(early)).rejects.toThrow('changed since you saw it')
  bench.write({ 'a.txt': `mine\n${numbered(30)}` })
  await expect(bench.accept(later)).rejects.toThrow('changed since you saw it')
  expect(bench.text('b.txt')).toBe('b\n')
  expect(await bench.seen('a.txt')).toBe(`mine\n${numbered(30, { 25: 'agent\n' })}`)
})

test('when one file cannot be written none is, and all stays staged', async () => {
  const bench = await openDraft({ 'a.txt': 'a\n' })
  await bench.propose({ 'a.txt': 'A\n' })
  await bench.propose({ 'z/inner.txt': 'z\n' })
  bench.write({ z: 'now a file\n' })
  await expect((await bench.draft()).decide('accept')).rejects.toThrow('z/inner.txt')
  expect([bench.text('a.txt'), ...bench.statuses(), ...bench.takeNotices()]).toEqual(['a\n', 'staged', 'staged'])
})

test('a draft survives a restart with its choices, and can be rejected and brought back', async () => {
  const first = await openDraft({ 'a.txt': 'a\r\n\r\nb\r\n' })
  await first.propose({ 'a.txt': 'A\r\n\r\nb\r\n' })
  await (await first.draft()).reword('a.txt', 'typed\n\nb\n')
  await first.close()
  first.write({ 'a.txt': 'a\r\n\r\nmine\r\n' })

  const bench = await reopenReviews(first, { mode: 'draft' })
  expect(await bench.seen('a.txt')).toBe('A\r\n\r\nmine\r\n')
  const draft = await bench.draft()
  await draft.decide('reject', { reason: 'Start over' })
  expect(await bench.seen('a.txt')).toBe('a\r\n\r\nmine\r\n')
  expect(bench.takeNotices()).toEqual([expect.stringMatching(/rejected your draft[^]*Start over/)])

  await bench.reviews.commands['review.reopen']({ id: draft.id })
  expect(bench.statuses()).toEqual(['staged'])
  await draft.decide('accept')
  expect(bench.text('a.txt')).toBe('typed\r\n\r\nmine\r\n')
  expect(bench.takeNotices()).toEqual([expect.stringContaining('-A\n+typed')])
})

test('the same call is not staged twice, and edits that cancel out need no decision', async () => {
  const bench = await openDraft({ 'a.txt': 'a\n' })
  const append = () => bench.call({ 'a.txt': replacing('a', 'a b') }, { input: 'append' })
  expect([(await append()).kind, (await append()).kind]).toEqual(['staged', 'duplicate'])
  await bench.call({ 'a.txt': 'a\n' })
  expect([bench.reviews.waitingCount(CONVERSATION), bench.workspace.latestEntryId()]).toEqual([0, 0])
  expect(bench.statuses()).toEqual(['cancelled-out', 'cancelled-out'])
  expect((await append()).kind).toBe('staged')
})

test('a move onto a deleted file is written only with that deletion', async () => {
  const bench = await openDraft({ a: 'A\n', b: 'B\n' })
  await bench.propose({ b: null })
  await bench.propose({ b: { from: 'a' } })
  const draft = await bench.draft()
  const [deletion, move] = await draft.rows()
  const keep = async ({ id }: { id: number }, keep: boolean) =>
    bench.reviews.commands['review.choose']({ id: draft.id, file: id, choice: { kind: 'file', keep } })
  await keep(deletion, false)
  await expect(draft.decide('accept')).rejects.toThrow('Two files would be at b')
  await keep(deletion, true)
  await keep(move, false)
  await draft.decide('accept')
  expect([bench.text('a'), bench.text('b'), ...bench.statuses()]).toEqual(['A\n', null, 'applied', 'rejected'])
  await bench.revert(bench.cards()[0])
  expect(['a', 'b'].map(bench.text)).toEqual(['A\n', 'B\n'])
})
