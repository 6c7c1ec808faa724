import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hashSync } from '../../../src/main/support/hash'
import { numbered, openReviews } from './harness'

const PROPOSED = numbered(30, { 25: 'agent\n' })

test('a timeline entry merges a waiting edit onto the new text, as a new revision', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) })
  const card = await bench.propose({ 'a.txt': PROPOSED })
  bench.write({ 'a.txt': `mine\n${numbered(30)}` })
  await bench.workspace.sweep()
  await expect.poll(() => bench.current(card)).toMatchObject({ revision: 2, rebased: true, conflict: undefined })
  expect(await bench.of(card).diffs()).toMatchObject([{ body: { hunks: [{ oldStart: 23 }] } }])

  await expect(bench.reject(card)).rejects.toThrow('has changed since you saw it')
  await bench.accept(await bench.current(card))
  expect(bench.text('a.txt')).toBe(`mine\n${PROPOSED}`)
  expect(await card.outcome).toMatchObject({ changes: [{ before: { hash: hashSync(`mine\n${numbered(30)}`) } }] })
})

test('a change that nobody has noticed is found at the decision, which is then refused', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) })
  const card = await bench.propose({ 'a.txt': PROPOSED })
  bench.write({ 'a.txt': `mine\n${numbered(30)}` })
  await expect(bench.accept(card)).rejects.toThrow('has changed since you saw it')
  expect([bench.text('a.txt'), (await bench.current(card)).revision]).toEqual([`mine\n${numbered(30)}`, 2])
})

test('a conflict cannot be accepted, and clears when the file is put back', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) })
  const card = await bench.propose({ 'a.txt': PROPOSED })
  bench.write({ 'a.txt': numbered(30, { 25: 'mine\n' }) })
  await expect(bench.accept(card)).rejects.toThrow('different in the lines')
  await expect(bench.accept(await bench.current(card))).rejects.toThrow('cannot be accepted')
  expect(bench.text('a.txt')).toContain('mine')

  bench.write({ 'a.txt': numbered(30) })
  await bench.list()
  await bench.accept(await bench.current(card))
  expect(bench.text('a.txt')).toBe(PROPOSED)
})

test('every other way for a file to move on is a conflict that names it', async () => {
  const bench = await openReviews({ deleted: 'a\n', changed: 'a\n', folder: 'a\n', same: 'a\n', source: 'a\n' })
  const card = await bench.propose({
    deleted: 'b\n',
    changed: null,
    folder: 'b\n',
    same: 'b\n',
    created: 'b\n',
    target: { from: 'source' },
    fine: 'b\n',
  })
  for (const path of ['deleted', 'folder']) rmSync(join(bench.root, path))
  mkdirSync(join(bench.root, 'folder'))
  bench.write({ changed: 'mine\n', same: 'b\n', created: 'mine\n', target: 'mine\n' })
  await bench.list()

  const files = await bench.of(card).rows()
  expect(files.map(({ conflict }) => conflict)).toEqual([
    'changed has changed, and deleting it would lose that change.',
    'created now exists.',
    'deleted does not exist any more.',
    undefined,
    'folder is now a folder.',
    'same already holds this change.',
    'target now exists.',
  ])
  const rejectedFiles = files.flatMap(({ path, conflict }) => (conflict ? [path] : []))
  await bench.accept(await bench.current(card), { rejectedFiles })
  expect(['changed', 'created', 'target', 'fine'].map(bench.text)).toEqual(['mine\n', 'mine\n', 'mine\n', 'b\n'])
})

test('a move carries what was written to the file while it waited', async () => {
  const bench = await openReviews({ 'a.txt': 'a\n' })
  const card = await bench.propose({ 'b.txt': { from: 'a.txt' } })
  bench.write({ 'a.txt': 'mine\n' })
  await bench.list()
  await bench.accept(await bench.current(card))
  expect(['a.txt', 'b.txt'].map(bench.text)).toEqual([null, 'mine\n'])
})

test('accepting one card rebases another of the same file', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30) })
  const first = await bench.propose({ 'a.txt': numbered(30, { 2: 'first\n' }) })
  const second = await bench.propose({ 'a.txt': PROPOSED })
  await bench.accept(first)
  await expect.poll(() => bench.current(second)).toMatchObject({ rebased: true })
  await bench.accept(await bench.current(second))
  expect(bench.text('a.txt')).toBe(numbered(30, { 2: 'first\n', 25: 'agent\n' }))
})

test('work from older files is merged as it arrives, and kept on its card where it conflicts', async () => {
  const bench = await openReviews({ 'a.txt': numbered(30), 'b.txt': 'b\n' })
  const proposal = await bench.proposalOf({ 'a.txt': PROPOSED, 'b.txt': 'agent\n' }, { needsDecision: true })
  bench.write({ 'a.txt': `mine\n${numbered(30)}`, 'b.txt': 'mine\n' })
  expect(await bench.agent.propose(proposal, AbortSignal.abort())).toEqual({ kind: 'awaiting' })
  const card = await bench.current(bench.cards()[0])
  expect(card).toMatchObject({ rebased: true, conflict: expect.stringContaining('b.txt') })
  await bench.accept(card, { rejectedFiles: ['b.txt'] })
  expect(['a.txt', 'b.txt'].map(bench.text)).toEqual([`mine\n${PROPOSED}`, 'mine\n'])
})
