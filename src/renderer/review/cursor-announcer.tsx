import type { ReactNode } from 'react'
import { linesOn } from '../diff/places'
import { sectionIn } from './sections'
import { useDiff } from './state/diffs'
import type { Review } from './use-review'

const LONGEST_LINE = 200

/** The cursor is not the focus, so a screen reader has to be told where it went. */
export function CursorAnnouncer({ review: { id, cursor, files } }: { review: Review }): ReactNode {
  const place = cursor?.place
  const file = files.find((other) => other.id === cursor?.file)
  const { answer: diff } = useDiff(id, place && file)
  const section = diff && sectionIn(diff, cursor?.cellId)
  const line = section && place && (linesOn(place.side, section.text)[place.line - 1] ?? '').slice(0, LONGEST_LINE)
  return (
    <span className="visually-hidden" aria-live="polite">
      {files.length > 1 && <span>{file?.path} </span>}
      {place && line !== undefined && `${place.side === 'old' ? 'Removed line' : 'Line'} ${place.line}: ${line}`}
    </span>
  )
}
