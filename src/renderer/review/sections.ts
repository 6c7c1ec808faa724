import type { CellDiff, FileDiff, TextDiff } from '../../shared/diff'
import { lineOn, type Place } from '../diff/places'

/** A file's text, or one cell of a notebook. */
export interface Section {
  cellId?: string
  text: TextDiff
  cell?: CellDiff
}

export function sectionsOf({ body }: FileDiff): Section[] {
  if (body.kind === 'text') return [{ text: body }]
  if (body.kind !== 'notebook') return []
  return body.cells.map((cell) => ({ cellId: cell.cellId, text: cell.source, cell }))
}

export const sectionIn = (diff: FileDiff, cellId: string | undefined): Section | undefined =>
  sectionsOf(diff).find((section) => section.cellId === cellId)

export const keptText = ({ text }: Section): string => text.kept ?? text.after

/** Where a line of the diff is in the kept text, which has the old lines in place of each rejected hunk. */
export function keptLine({ text }: Section, place: Place): number {
  const line = lineOn('new', text, place)
  let shift = 0
  for (const { mark, newStart, newLines, oldLines } of text.hunks) {
    if (mark !== 'rejected' || line < newStart) continue
    if (line < newStart + newLines) return Math.max(1, Math.min(line, newStart + oldLines - 1) + shift)
    shift += oldLines - newLines
  }
  return Math.max(1, line + shift)
}
