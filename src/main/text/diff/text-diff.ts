import type { DiffNote, LineCounts, TextDiff } from '../../../shared/diff'
import type { ByteLines } from './byte-lines'
import { countEdits, type Budget } from './edits'
import { groupEdits, hunksOf, type MarkedEdit } from './hunks'
import { textNotes } from './notes'

/** More than this would stall the window on its way there. */
const MOST_BYTES_DRAWN = 8 * 1024 * 1024

/** Two texts and the edits between them. `kept` is set where it is not `after`. */
export interface EditedText {
  before: ByteLines
  after: ByteLines
  kept?: ByteLines
  edits: MarkedEdit[]
}

export interface Comparison {
  /** Undefined when the changed lines alone are too much to draw. */
  diff: TextDiff | undefined
  counts: LineCounts
  notes: DiffNote[]
}

export const countKept = (edits: MarkedEdit[]): LineCounts =>
  countEdits(edits.filter(({ mark }) => mark !== 'rejected'))

export function compareLines({ before, after, kept, edits }: EditedText, idPrefix: string, budget: Budget): Comparison {
  const [counts, notes] = [countKept(edits), textNotes(before, after, edits)]
  const hunks = hunksOf(before, after, groupEdits(edits), idPrefix)
  const shown = { hunks, coarse: budget.overrun }
  if (before.bytes.length + after.bytes.length <= MOST_BYTES_DRAWN) {
    const texts = { before: before.view(), after: after.view(), ...(kept && { kept: kept.view() }) }
    return { diff: { ...texts, ...shown }, counts, notes }
  }
  const hunkSize = hunks.flatMap((hunk) => hunk.lines).reduce((sum, line) => sum + line.length + 1, 0)
  const diff = hunkSize > MOST_BYTES_DRAWN ? undefined : { before: '', after: '', hunksOnly: true, ...shown }
  return { diff, counts, notes }
}
