// The person's choices, and what happens to them when the agent or the project moves on.
import { expect, test } from 'vitest'
import type { Files } from '../../support/scratch'
import { numbered, openReviews, reopenReviews, replacing } from './harness'

const openBatch = (files: Files) => openReviews(files, { mode: 'draft' })

const SAME_LINES = 'retries = 3\nverbose = false\ncache = true\npool = 4\n'
const config = (...timeouts: number[]) =>
  ['dev', 'staging', 'prod']
    .map((name, index) => `[${name}]\n${SAME_LINES}timeout = ${timeouts[index]}\n${SAME_LINES}`)
    .join('')

test('a rejected hunk stays the same one when a look-alike is reworded', async () => {
  const bench = await openReviews({ 'app.ini': config(30, 30, 30) })
  const review = bench.of(await bench.propose({ 'app.ini': config(60, 60, 60) }))
  await review.chooseHunk('app.ini', 1)
  expect((await review.diff('app.ini')).body).toMatchObject({ after: config(60, 60, 60), kept: config(60, 30, 60) })
  await review.reword('app.ini', config(45, 30, 60))
  expect((await review.hunks('app.ini')).map(({ mark }) => mark)).toEqual(['reworded', 'rejected', 'kept'])
  await review.decide('accept')
  expect(bench.text('app.ini')).toBe(config(45, 30, 60))
})

test('a rejected hunk stays the same one when the agent stages a look-alike above it', async () => {
  const bench = await openBatch({ 'app.ini': config(30, 30, 30) })
  await bench.propose({ 'app.ini': config(30, 60, 60) })
  const batch = await bench.draft()
  await batch.chooseHunk('app.ini', 0)
  await bench.propose({ 'app.ini': config(60, 60, 60) })
  await batch.decide('accept')
  expect(bench.text('app.ini')).toBe(config(60, 30, 60))
})

test("a hunk's id never comes to mean the look-alike that has moved into its place", async () => {
  const block = (value: number) => `${SAME_LINES}timeout = ${value}\n${SAME_LINES}`
  const bench = await openReviews({ a: `top\n${block(30)}${block(30)}` })
  const review = bench.of(await bench.propose({ a: `top\n${block(60)}${block(60)}` }))
  const [, second] = await review.hunks('a')
  bench.write({ a: `${numbered(9)}top\n${block(30)}${block(30)}` })
  await bench.list()
  await expect(review.choose('a', { kind: 'hunk', hunk: second.id, keep: false })).rejects.toThrow(
    'not part of this change',
  )
})

test.each([
  [{ move: true, edit: false }, { 'new.txt': 'one\n' }, ['applied', 'rejected'], { added: 0, removed: 0 }],
  [{ move: false, edit: true }, { 'old.txt': 'ONE\n' }, ['rejected', 'applied'], { added: 1, removed: 1 }],
])('a move and an edit are kept apart: %o', async (keeps, disk, statuses, counts) => {
  const bench = await openBatch({ 'old.txt': 'one\n' })
  await bench.propose({ 'new.txt': { from: 'old.txt' } })
  await bench.propose({ 'new.txt': 'ONE\n' })
  const batch = await bench.draft()
  await batch.chooseHunk('new.txt', 0, keeps.edit)
  await batch.choose('new.txt', { kind: 'move', keep: keeps.move })
  expect(await batch.rows()).toMatchObject([{ mark: 'partly-kept', keepsMove: keeps.move, counts }])
  expect(await batch.summary()).toMatchObject({ keptCount: 1, counts })
  await batch.decide('accept')
  expect({ 'old.txt': bench.text('old.txt'), 'new.txt': bench.text('new.txt') }).toEqual({
    'old.txt': null,
    'new.txt': null,
    ...disk,
  })
  expect(bench.statuses()).toEqual(statuses)
})

test('the rejection of a file follows it when the agent moves it', async () => {
  const bench = await openBatch({ 'a.txt': 'a\n', 'b.txt': 'b\n' })
  await bench.propose({ 'a.txt': 'A\n', 'b.txt': 'B\n' })
  const batch = await bench.draft()
  await batch.choose('a.txt', { kind: 'file', keep: false })
  await bench.propose({ 'moved.txt': { from: 'a.txt' } })
  expect(await batch.row('moved.txt')).toMatchObject({ mark: 'rejected', isTicked: false })
  await batch.tick('moved.txt')
  await batch.decide('accept')
  expect(['a.txt', 'moved.txt', 'b.txt'].map(bench.text)).toEqual(['a\n', null, 'B\n'])
})

test('a rejected file that the agent edits again loses its tick, and waits for another look', async () => {
  const bench = await openBatch({ 'a.txt': numbered(30) })
  await bench.propose({ 'a.txt': replacing('line 2\n', 'first\n') })
  const batch = await bench.draft()
  await batch.choose('a.txt', { kind: 'file', keep: false })
  await bench.propose({ 'a.txt': replacing('line 25', 'second') })
  expect(await batch.rows()).toMatchObject([
    { isTicked: false, needsAnotherLook: expect.stringContaining('after you rejected') },
  ])
  expect((await batch.hunks('a.txt')).map(({ mark }) => mark)).toEqual(['rejected', 'kept'])
  await expect(batch.decide('accept')).rejects.toThrow('Look at a.txt again')
  await batch.tick('a.txt')
  await batch.decide('accept')
  expect(bench.text('a.txt')).toBe(numbered(30, { 25: 'second\n' }))
})

test('a rewording in a new file is merged with what the agent adds, and outlives a rejection that is taken back', async () => {
  const bench = await openBatch({})
  await bench.propose({ 'a.txt': numbered(9) })
  const batch = await bench.draft()
  await batch.reword('a.txt', numbered(9, { 2: 'mine\n' }))
  await bench.propose({ 'a.txt': replacing('line 8', 'agent') })
  await batch.choose('a.txt', { kind: 'file', keep: false })
  await batch.choose('a.txt', { kind: 'file', keep: true })
  await batch.decide('accept')
  expect(bench.text('a.txt')).toBe(numbered(9, { 2: 'mine\n', 8: 'agent\n' }))
})

test('rejecting the hunk that conflicts lets the others be written, but rejecting the file clears nothing', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) })
  const review = bench.of(await bench.propose({ 'a.txt': numbered(30, { 2: 'first\n', 25: 'second\n' }) }))
  bench.write({ 'a.txt': numbered(30, { 25: 'mine\n' }) })
  await bench.list()
  for (const keep of [false, true]) await review.choose('a.txt', { kind: 'file', keep })
  await expect(review.decide('accept')).rejects.toThrow('cannot be accepted')
  await review.chooseHunk('a.txt', 1)
  await review.decide('accept')
  expect(bench.text('a.txt')).toBe(numbered(30, { 2: 'first\n', 25: 'mine\n' }))
})

test.each(['accept', 'reject'] as const)(
  'a comment on a file that has left the batch does not stop %s',
  async (verdict) => {
    const bench = await openBatch({ 'a.txt': 'a\n', 'b.txt': 'b\n' })
    await bench.propose({ 'a.txt': 'A\n', 'b.txt': 'B\n' })
    const batch = await bench.draft()
    await batch.comment('a.txt', { side: 'new', line: 1, text: 'Why?' })
    await bench.propose({ 'a.txt': 'a\n' })
    expect(await batch.row('a.txt')).toMatchObject({
      mark: 'unchanged',
      comments: [{ text: 'Why?', isOutdated: true }],
    })
    await batch.decide(verdict)
    expect(bench.takeNotices()).toEqual([expect.stringContaining('a.txt (which then read `A`): Why?')])
    expect(bench.cards().map(({ remark }) => remark)).toEqual([undefined, undefined])
  },
)

test('a comment moves with its line, not to the next that reads the same', async () => {
  const source = (last: string) =>
    `def a():\n    x = 1\n    return None\n\ndef b():\n    y = ${last}\n    return None\n`
  const bench = await openReviews({ 'a.py': source('2') })
  const card = await bench.propose({ 'a.py': source('3') })
  await bench.of(card).comment('a.py', { side: 'new', line: 7, text: 'Raise instead' })
  bench.write({ 'a.py': `import os\nimport re\nimport sys\n\n${source('2')}` })
  await bench.list()
  expect(await bench.of(card).rows()).toMatchObject([{ comments: [{ line: 11 }] }])
  await bench.of(card).decide('accept')
  expect(await card.outcome).toMatchObject({
    report: expect.stringContaining('line 11 of the proposed a.py (`return None`)'),
  })
})

test('a card says what became of its own change', async () => {
  const bench = await openBatch({ 'a.txt': numbered(30) })
  await bench.propose({ 'a.txt': replacing('line 2\n', 'once\n') })
  await bench.propose({ 'a.txt': replacing('once', 'twice') })
  await bench.propose({ 'brief.txt': 'x\n' })
  const deletion = await bench.propose({ 'brief.txt': null })
  await bench.propose({ 'a.txt': replacing('line 25', 'kept') })
  const batch = await bench.draft()
  await batch.chooseHunk('a.txt', 0)
  await batch.decide('accept')
  expect(bench.statuses()).toEqual(['rejected', 'rejected', 'cancelled-out', 'cancelled-out', 'applied'])
  await expect(bench.revert(deletion)).rejects.toThrow('nothing that could be reverted')
  expect(bench.text('brief.txt')).toBeNull()
})

test.each(['review', 'draft'] as const)(
  'in %s mode a card says Applied again once its revert is undone',
  async (mode) => {
    const bench = await openReviews({ 'a.txt': 'a\n' }, { mode })
    const card = await bench.propose({ 'a.txt': 'A\n' })
    await bench.accept(card)
    await bench.revert(card)
    expect([bench.text('a.txt'), ...bench.statuses()]).toEqual(['a\n', 'reverted'])
    await bench.workspace.restore({ kind: 'undo', entries: [bench.workspace.latestEntryId()] })
    expect([bench.text('a.txt'), ...bench.statuses()]).toEqual(['A\n', 'applied'])
  },
)

test('a hunk dropped in one window is not written by an Accept in another', async () => {
  const one = await openReviews({ 'a.txt': numbered(30) })
  const card = await one.propose({ 'a.txt': numbered(30, { 2: 'first\n', 25: 'second\n' }) })
  const other = await reopenReviews(one)
  await other.list()
  await one.of(card).chooseHunk('a.txt', 1)
  await expect(other.accept(card)).rejects.toThrow('changed since you saw it')
  await other.accept(await other.current(card))
  expect([one.text('a.txt'), ...one.statuses()]).toEqual([numbered(30, { 2: 'first\n' }), 'partly-applied'])
})
