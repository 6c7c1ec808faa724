import type { Hunk, TextDiff } from '../../shared/diff'

const isSameHunk = (a: Hunk, b: Hunk | undefined): boolean =>
  a.oldStart === b?.oldStart &&
  a.newStart === b.newStart &&
  a.lines.length === b.lines.length &&
  a.lines.every((line, index) => line === b.lines[index])

/** The two draw the same lines in the same places, whatever their hunks' marks. */
export function hasSameLines(a: TextDiff, b: TextDiff): boolean {
  if (a === b) return true
  if (a.before !== b.before || a.after !== b.after || a.hunks.length !== b.hunks.length) return false
  return a.hunks.every((hunk, index) => isSameHunk(hunk, b.hunks[index]))
}
