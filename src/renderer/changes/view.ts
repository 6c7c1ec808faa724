import type { Since } from '../../shared/changes'
import type { Place } from '../diff/places'
import type { Comments } from './comments/use-comments'
import type { Choices } from './commit/choices'

export interface Cursor {
  path: string
  cellId?: string
  place?: Place
}

/** What each file on the Changes page is drawn with. */
export interface ChangesView {
  since: Since
  /** Undefined where the page does not commit. */
  choices: Choices | undefined
  comments: Comments
  cursor: Cursor | undefined
  setCursor: (cursor: Cursor) => void
  /** Takes the focus back to the page, from a control that is about to go. */
  refocus: () => void
}
