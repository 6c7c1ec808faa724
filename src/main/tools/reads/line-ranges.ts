import type { ChangedLines } from '../../text/edit/apply-edits'

/** Lines from 1, both included. */
export interface LineRange {
  first: number
  last: number
}

export const ALL_LINES: readonly LineRange[] = [{ first: 1, last: Infinity }]

export function without(ranges: readonly LineRange[], taken: LineRange): LineRange[] {
  if (taken.last < taken.first) return [...ranges]
  return ranges
    .flatMap(({ first, last }) => [
      { first, last: Math.min(last, taken.first - 1) },
      { first: Math.max(first, taken.last + 1), last },
    ])
    .filter(({ first, last }) => first <= last && first < Infinity)
}

/** Where ranges lie after an edit. One that begins or ends among the changed lines grows to hold them all. */
export function movedBy(ranges: readonly LineRange[], change: ChangedLines): LineRange[] {
  const oldLast = change.last - change.growth
  return ranges.map(({ first, last }) => ({
    first: first > oldLast ? first + change.growth : Math.min(first, change.first),
    last: last < change.first ? last : Math.max(last + change.growth, change.last),
  }))
}
