import type { DiffNote, LineCounts, TextDiff } from '../../../shared/diff'
import type { ByteLines } from './byte-lines'
import { countEdits, editsBetween, type Budget } from './edits'
import { hunksOf } from './hunks'
import { textNotes } from './notes'

/** More than this would stall the window on its way there. */
const MOST_BYTES_DRAWN = 8 * 1024 * 1024

export interface Comparison {
  /** Undefined when the changed lines alone are too much to draw. */
  diff: TextDiff | undefined
  counts: LineCounts
  notes: DiffNote[]
}

export function compareLines(before: ByteLines, after: ByteLines, idPrefix: string, budget: Budget): Comparison {
  const edits = editsBetween(before, after, budget)
  const [counts, notes] = [countEdits(edits), textNotes(before, after, edits)]
  const hunks = hunksOf(before, after, edits, idPrefix)
  const shown = { hunks, coarse: budget.overrun }
  if (before.bytes.length + after.bytes.length <= MOST_BYTES_DRAWN) {
    return { diff: { before: before.view(), after: after.view(), ...shown }, counts, notes }
  }
  const hunkSize = hunks.flatMap((hunk) => hunk.lines).reduce((sum, line) => sum + line.length + 1, 0)
  const diff = hunkSize > MOST_BYTES_DRAWN ? undefined : { before: '', after: '', hunksOnly: true, ...shown }
  return { diff, counts, notes }
}
