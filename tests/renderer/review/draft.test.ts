import { expect, test } from 'vitest'
import { hunksIn } from '../../../src/shared/diff'
import {
  EMPTY_DRAFT,
  isRejected,
  isReviewed,
  lostRejections,
  toDecision,
  withReviewed,
  type DraftComment,
} from '../../../src/renderer/review/draft'
import { fileDiffOf } from '../diff/text-diff'

const BASE = Array.from({ length: 30 }, (_, index) => `line ${index + 1}`)
const PROPOSED = BASE.with(9, 'ten').with(24, 'twenty-five')
const comment = (line: number, quote: string, text = 'Why?'): DraftComment => ({
  id: quote,
  path: 'a.txt',
  side: 'new',
  line,
  quote,
  text,
})

test('a rejected hunk and a comment follow their lines into a new revision', async () => {
  const first = await fileDiffOf(BASE, PROPOSED)
  const second = await fileDiffOf(['header', ...BASE], ['header', ...PROPOSED])
  const draft = { ...EMPTY_DRAFT, rejectedHunks: [hunksIn(first)[1]!.id], comments: [comment(10, 'ten')] }

  expect(toDecision('accept', draft, [second])).toEqual({
    verdict: 'accept',
    rejectedHunks: [hunksIn(second)[1]!.id],
    rejectedFiles: [],
    comments: [{ path: 'a.txt', side: 'new', line: 11, text: 'Why?' }],
  })
})

test('a rejected hunk that changed is reported as lost', async () => {
  const { id } = hunksIn(await fileDiffOf(BASE, PROPOSED))[1]!
  const second = await fileDiffOf(BASE, PROPOSED.with(24, 'XXV'))

  expect(lostRejections({ ...EMPTY_DRAFT, rejectedHunks: [id] }, [second])).toEqual([id])
})

test('a comment whose line or file is gone is still sent, and an empty one is not', async () => {
  const comments = [comment(500, 'gone'), { ...comment(2, 'x'), path: 'gone.txt' }, comment(10, 'ten', ' ')]
  const decision = toDecision('reject', { ...EMPTY_DRAFT, comments }, [await fileDiffOf(BASE, PROPOSED)])

  expect(decision.comments.map(({ path, line }) => `${path}:${line}`)).toEqual(['a.txt:30', 'gone.txt:2'])
})

test('a file counts as rejected when all of its hunks are', async () => {
  const file = await fileDiffOf(BASE, PROPOSED)
  const ids = hunksIn(file).map(({ id }) => id)

  expect(isRejected({ ...EMPTY_DRAFT, rejectedHunks: ids.slice(1) }, file)).toBe(false)
  expect(isRejected({ ...EMPTY_DRAFT, rejectedHunks: ids }, file)).toBe(true)
})

test('a reviewed file that changes again is no longer reviewed', async () => {
  const file = await fileDiffOf(BASE, PROPOSED)
  const draft = withReviewed(EMPTY_DRAFT, file, true)

  expect(isReviewed(draft, file)).toBe(true)
  expect(isReviewed(draft, await fileDiffOf(BASE, PROPOSED.with(0, 'one')))).toBe(false)
})
