import type { FileDiff, Hunk } from '../../shared/diff'
import { changedSpan, lineOn, type Place } from '../diff/places'
import { sameSection, sectionsOf, type SectionName } from './draft'

/** Where the keyboard is in a review. In a file with no lines it has no place. */
export interface Cursor extends SectionName {
  place?: Place
}

export interface Stop extends Cursor {
  hunk?: Hunk
}

/** Every hunk in order, and one stop for each file that has none. */
export function stopsOf(files: FileDiff[]): Stop[] {
  return files.flatMap((file): Stop[] => {
    const stops = sectionsOf(file).flatMap(({ path, cellId, text }) =>
      text.hunks.map((hunk) => ({ path, cellId, hunk, place: changedSpan(hunk).first })),
    )
    return stops.length > 0 ? stops : [{ path: file.path }]
  })
}

/** The stop whose hunk the cursor is in or, between hunks, the one above it. */
export function stopAt(files: FileDiff[], stops: Stop[], cursor: Cursor): Stop | undefined {
  const section = files.flatMap(sectionsOf).find((other) => sameSection(cursor, other))
  const first = stops.find((stop) => sameSection(cursor, stop)) ?? stops.find(({ path }) => path === cursor.path)
  if (!section || !cursor.place) return first
  const line = lineOn('old', section.text, cursor.place)
  return stops.findLast((stop) => sameSection(cursor, stop) && stop.hunk && stop.hunk.oldStart <= line) ?? first
}
