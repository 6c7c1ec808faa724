import type { ReactNode } from 'react'
import { linesOn } from '../diff/places'
import { sameSection, sectionsOf } from './draft'
import type { Review } from './use-review'

/** The cursor is not the focus, so a screen reader has to be told where it went. */
export function CursorAnnouncer({ review: { cursor, subject } }: { review: Review }): ReactNode {
  const section = cursor && subject.files.flatMap(sectionsOf).find((other) => sameSection(cursor, other))
  const place = cursor?.place
  return (
    <span className="visually-hidden" aria-live="polite">
      {section &&
        place &&
        `${place.side === 'old' ? 'Removed line' : 'Line'} ${place.line}: ${linesOn(place.side, section.text)[place.line - 1]?.slice(0, 200) ?? ''}`}
    </span>
  )
}
