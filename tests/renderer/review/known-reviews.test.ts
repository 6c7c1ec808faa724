import { expect, test } from 'vitest'
import { NOTHING_KNOWN, withEvent, withList, withOpened } from '../../../src/renderer/review/state/known-reviews'
import type { ProposalSummary, ReviewedFile, ReviewSummary } from '../../../src/shared/review'

const review = { id: 'r', conversation: 'one', status: 'open' } as ReviewSummary
const file = (id: number, path: string) => ({ id, path }) as ReviewedFile
const opened = withOpened(NOTHING_KNOWN, { review, files: [file(1, 'a'), file(2, 'b'), file(3, 'c')] })

test('a moved file takes its new place in the list, and the others stay the objects that they were', () => {
  const known = withEvent(opened, { type: 'review.changed', review, files: [file(1, 'z'), file(4, 'c')], removed: [2] })

  expect(known.files.get('r')).toEqual([file(3, 'c'), file(4, 'c'), file(1, 'z')])
  expect(known.files.get('r')![0]).toBe(opened.files.get('r')![2])
})

test('a review that is brought back has no files until it is opened again', () => {
  const changed = { type: 'review.changed' as const, files: [file(1, 'a')], removed: [] }
  const rejected = withEvent(opened, { ...changed, review: { ...review, status: 'rejected' } })

  expect(withEvent(rejected, { ...changed, review }).files.has('r')).toBe(false)
})

test('a card that moved to another conversation leaves this one, and outlives its list', () => {
  const proposal = { id: 'p', conversation: 'one' } as ProposalSummary
  const listed = withList(opened, 'one', { proposals: [proposal], reviews: [review] })
  const moved = withEvent(listed, { type: 'review.proposal', proposal: { ...proposal, conversation: 'two' } })
  const known = withList(moved, 'one', { proposals: [], reviews: [] })

  expect([...known.proposals.values()]).toEqual([{ id: 'p', conversation: 'two' }])
  expect([known.reviews.size, known.files.size]).toEqual([0, 0])
})
