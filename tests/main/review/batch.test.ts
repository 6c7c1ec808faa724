import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hunksIn } from '../../../src/shared/diff'
import type { Files } from '../../support/scratch'
import { CONVERSATION, numbered, openReviews, reopenReviews, replacing } from './harness'

const openBatch = (files: Files) => openReviews(files, { mode: 'batch' })
const whenSettled = (bench: Awaited<ReturnType<typeof openBatch>>) =>
  bench.desk.whenSettled(new AbortController().signal)

test('staged edits are seen only by their conversation, shown as one view, and written as one entry', async () => {
  const bench = await openBatch({ 'a.txt': numbered(30), 'old.txt': 'o\n', 'gone.txt': 'g\n' })
  await bench.propose({ 'a.txt': replacing('line 2\n', 'first\n') })
  await bench.propose({ 'a.txt': replacing('first', 'again') })
  await bench.propose({ 'between.txt': { from: 'old.txt' } })
  await bench.propose({ 'between.txt': 'o\nmore\n' })
  await bench.propose({ 'new.txt': { from: 'between.txt' } })
  await bench.propose({ 'gone.txt': null })
  expect([...(await bench.desk.staged()).keys()].sort()).toEqual(['a.txt', 'gone.txt', 'new.txt', 'old.txt'])
  expect((await bench.reviews.deskFor('other', () => 'batch').staged()).size).toBe(0)
  expect([bench.text('a.txt'), bench.workspace.latestEntryId()]).toEqual([numbered(30), 0])

  const view = await bench.batch()
  expect(view.files).toMatchObject([
    { path: 'a.txt', change: 'modified', counts: { added: 1, removed: 1 } },
    { path: 'gone.txt', change: 'deleted' },
    { path: 'new.txt', movedFrom: 'old.txt', counts: { added: 1, removed: 0 } },
  ])
  const settled = whenSettled(bench)
  await bench.decideBatch('accept', {}, view)
  expect(await settled).toEqual({ altered: false })
  expect(['a.txt', 'old.txt', 'between.txt', 'new.txt', 'gone.txt'].map(bench.text)).toEqual([
    numbered(30, { 2: 'again\n' }),
    null,
    null,
    'o\nmore\n',
    null,
  ])
  expect(bench.workspace.entriesAfter(0)).toMatchObject([{ author: 'agent', conversation: CONVERSATION }])
  expect(new Set(bench.cards().map(({ status }) => status))).toEqual(new Set(['applied']))
  expect(bench.desk.takeNotices()).toEqual([expect.stringMatching(/accepted.*a.txt, gone.txt, new.txt/)])
})

test('a batch is decided by file and by hunk, and each card shows and reverts its own part', async () => {
  const bench = await openBatch({ 'a.txt': numbered(40), 'b.txt': 'b\n' })
  const kept = await bench.propose({ 'a.txt': replacing('line 2\n', 'kept\n') })
  const half = await bench.propose({ 'a.txt': (text) => text.replace('line 12', 'half').replace('line 22', 'lost') })
  await bench.propose({ 'a.txt': replacing('line 35', 'dropped') })
  await bench.propose({ 'b.txt': 'B\n' })
  const view = await bench.batch()
  const settled = whenSettled(bench)
  const rejectedHunks = hunksIn(view.files[0])
    .slice(2)
    .map(({ id }) => id)
  await bench.decideBatch('accept', { rejectedHunks, rejectedFiles: ['b.txt'], reason: 'Less' }, view)

  expect(await settled).toEqual({ altered: true })
  expect(['a.txt', 'b.txt'].map(bench.text)).toEqual([numbered(40, { 2: 'kept\n', 12: 'half\n' }), 'b\n'])
  expect(bench.cards().map(({ status }) => status)).toEqual(['applied', 'applied', 'rejected', 'rejected'])
  expect(bench.desk.takeNotices()).toEqual([expect.stringMatching(/b\.txt[^]*\+lost[^]*\+dropped[^]*said: Less/)])
  expect(await bench.hunks(half)).toHaveLength(1)

  await bench.reviews.revert(kept.id)
  expect(bench.text('a.txt')).toBe(numbered(40, { 12: 'half\n' }))
  await bench.reviews.revert(half.id)
  expect(bench.text('a.txt')).toBe(numbered(40))
})

test('when an edit is rejected, a later one is merged if it stands alone and flagged if it builds on it', async () => {
  const bench = await openBatch({ 'a.txt': numbered(30) })
  const first = await bench.propose({ 'a.txt': replacing('line 2\n', 'first\nextra\n') })
  const builds = await bench.propose({ 'a.txt': replacing('extra', 'more') })
  const alone = await bench.propose({ 'a.txt': replacing('line 25', 'alone') })
  await expect(bench.accept(alone)).rejects.toThrow('builds on an earlier staged edit')
  await bench.reject(first)

  expect(bench.current(alone)).toMatchObject({ rebased: true, conflict: undefined })
  expect(bench.current(builds).conflict).toContain('different in the lines')
  expect(await bench.seen('a.txt')).toBe(numbered(30, { 25: 'alone\n' }))
  expect(bench.desk.takeNotices()).toEqual([expect.stringContaining('rejected'), expect.stringContaining('set aside')])
  expect((await bench.batch()).files).toMatchObject([{ conflict: expect.stringContaining('no longer fits') }])
  await expect(bench.decideBatch('accept')).rejects.toThrow('cannot be accepted')

  await bench.reject(bench.current(builds))
  await bench.accept(bench.current(alone))
  expect(bench.text('a.txt')).toBe(numbered(30, { 25: 'alone\n' }))
})

test('whichever staged edits are rejected, what is written is exactly those that still fit', async () => {
  const bench = await openBatch({})
  const edit = fc.record({ line: fc.nat(4), isRejected: fc.boolean() })
  let count = 0
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 6 }), async (edits) => {
      const path = `${count++}.txt`
      const expected = [0, 1, 2, 3, 4].map((line) => `line ${line}`)
      bench.write({ [path]: expected.join('\n') })
      const cards = []
      for (const [index, { line }] of edits.entries()) {
        const append = (text: string) => text.replace(new RegExp(`line ${line}.*`), `$& ${index}`)
        cards.push(await bench.propose({ [path]: append }))
      }
      for (const [index, card] of cards.entries()) if (edits[index].isRejected) await bench.reject(bench.current(card))

      const broken = new Set<number>()
      for (const [index, { line, isRejected }] of edits.entries()) {
        const card = bench.current(cards[index])
        expect(card.conflict !== undefined).toBe(!isRejected && broken.has(line))
        if (card.conflict) await bench.reject(card)
        if (isRejected) broken.add(line)
        if (!broken.has(line)) expected[line] += ` ${index}`
      }
      for (const { id } of cards)
        if (bench.current({ id }).status === 'staged') await bench.accept(bench.current({ id }))
      expect(bench.text(path)).toBe(expected.join('\n'))
    }),
    { numRuns: 25 },
  )
})

test('a batch that has changed since it was shown writes nothing', async () => {
  const bench = await openBatch({ 'a.txt': numbered(30), 'b.txt': 'b\n' })
  await bench.propose({ 'a.txt': replacing('line 25', 'agent') })
  const early = await bench.batch()
  await bench.propose({ 'b.txt': 'B\n' })
  await expect(bench.decideBatch('accept', {}, early)).rejects.toThrow('changed since you saw them')
  const later = await bench.batch()
  bench.write({ 'a.txt': `mine\n${numbered(30)}` })
  await expect(bench.decideBatch('accept', {}, later)).rejects.toThrow('changed since you saw them')
  expect(bench.text('b.txt')).toBe('b\n')
  expect(await bench.seen('a.txt')).toBe(`mine\n${numbered(30, { 25: 'agent\n' })}`)
})

test('when one file cannot be written none is, and all stays staged', async () => {
  const bench = await openBatch({ 'a.txt': 'a\n' })
  await bench.propose({ 'a.txt': 'A\n' })
  await bench.propose({ 'z/inner.txt': 'z\n' })
  bench.write({ z: 'now a file\n' })
  await expect(bench.decideBatch('accept')).rejects.toThrow('z/inner.txt')
  expect([bench.text('a.txt'), ...bench.cards().map(({ status }) => status)]).toEqual(['a\n', 'staged', 'staged'])
})

test('the overlay survives a restart, can be amended, and is emptied by a rejection', async () => {
  const first = await openBatch({ 'a.txt': 'a\r\n\r\nb\r\n' })
  await first.propose({ 'a.txt': 'A\r\n\r\nb\r\n' })
  await first.close()
  first.write({ 'a.txt': 'a\r\n\r\nmine\r\n' })

  const bench = await reopenReviews(first, { mode: 'batch' })
  expect(await bench.seen('a.txt')).toBe('A\r\n\r\nmine\r\n')
  const amendment = { kind: 'text', path: 'a.txt', text: 'typed\n\nmine\n' } as const
  await bench.reviews.amendBatch({ conversation: CONVERSATION, revision: (await bench.batch()).revision, amendment })
  expect(await bench.seen('a.txt')).toBe('typed\r\n\r\nmine\r\n')
  expect(bench.desk.takeNotices()).toEqual([expect.stringContaining('-A\n+typed')])
  await bench.decideBatch('reject', { reason: 'Start over' })
  expect(await bench.seen('a.txt')).toBe('a\r\n\r\nmine\r\n')
  expect(bench.desk.takeNotices()).toEqual([expect.stringMatching(/rejected all[^]*Start over/)])
})

test('the same call is not staged twice, and edits that cancel out need no decision', async () => {
  const bench = await openBatch({ 'a.txt': 'a\n' })
  const append = () => bench.call({ 'a.txt': replacing('a', 'a b') }, { input: 'append' })
  expect([(await append()).kind, (await append()).kind]).toEqual(['staged', 'duplicate'])
  const waiting = new AbortController()
  const givenUp = bench.desk.whenSettled(waiting.signal)
  waiting.abort()
  await expect(givenUp).rejects.toThrow()

  await bench.call({ 'a.txt': 'a\n' })
  expect([bench.reviews.waitingCount(CONVERSATION), bench.workspace.latestEntryId()]).toEqual([0, 0])
  expect((await append()).kind).toBe('staged')
})

test.each([
  ['a', { a: 'A\n', b: 'A\n' }, ['applied', 'applied'], { path: 'b', change: 'added' }],
  ['b', { a: null, b: 'B\n' }, ['rejected', 'applied'], { path: 'a', change: 'deleted' }],
])(
  'a move onto a deleted file, with %s rejected, shows and reverts the half that was written',
  async (dropped, disk, statuses, half) => {
    const bench = await openBatch({ a: 'A\n', b: 'B\n' })
    await bench.propose({ b: null })
    const move = await bench.propose({ b: { from: 'a' } })
    await bench.decideBatch('accept', { rejectedFiles: [dropped] })
    expect({ a: bench.text('a'), b: bench.text('b') }).toEqual(disk)
    expect(bench.cards().map(({ status }) => status)).toEqual(statuses)
    expect(bench.current(move).files).toEqual([half])

    for (const { id, status } of bench.cards().reverse()) if (status === 'applied') await bench.reviews.revert(id)
    expect(['a', 'b'].map(bench.text)).toEqual(['A\n', 'B\n'])
  },
)
