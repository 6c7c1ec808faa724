import type { FileDiff, Hunk } from '../../shared/diff'
import { changedSpan } from '../diff/places'
import { sectionIn, sectionsOf } from './sections'
import type { Cursor } from './state/view'

export interface Stop extends Cursor {
  hunk?: Hunk
}

/** Every hunk of a file in order or, where it has none, the file. */
export function stopsOf(file: number, diff: FileDiff): [Stop, ...Stop[]] {
  const [first, ...rest] = sectionsOf(diff).flatMap(({ cellId, text }) =>
    text.hunks.map((hunk) => ({ file, cellId, hunk, place: changedSpan(hunk).first })),
  )
  return [first ?? { file }, ...rest]
}

/** The stop whose hunk the cursor is in or, between hunks, the one above it. */
export function stopAt(diff: FileDiff, stops: [Stop, ...Stop[]], { cellId, place }: Cursor): Stop {
  const section = sectionIn(diff, cellId)
  const own = stops.filter((stop) => stop.cellId === cellId)
  if (!section || !place) return stops[0]
  // Hunks can touch, so the place's own side tells them apart best.
  const isReached = ({ hunk }: Stop): boolean =>
    hunk !== undefined &&
    (place.side === 'old'
      ? hunk.oldStart + (hunk.oldLines ? 0 : 1) <= place.line
      : hunk.newStart + (hunk.newLines ? 0 : 1) <= place.line)
  return own.findLast(isReached) ?? own[0] ?? stops[0]
}
