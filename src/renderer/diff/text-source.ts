import type { ReactNode, Ref } from 'react'
import type { CellDiff, DiffNote, Hunk, TextDiff } from '../../shared/diff'
import type { Place } from './places'

export const LINE_HEIGHT = 20

export interface TextSource {
  path: string
  text: TextDiff
  cell?: CellDiff
  /** Each is drawn under its line. */
  notes: (DiffNote & { line: number })[]
  fill?: boolean
}

export interface TextDiffHandle {
  /** The line drawn above or below. */
  neighbour(place: Place | undefined, step: 1 | -1): Place | undefined
  expandAround(hunkIndex: number): void
}

export interface TextDiffProps extends TextSource {
  ref?: Ref<TextDiffHandle>
  /** The lines with something under them. `renderBelow` is asked only for those near the view. */
  annotated?: Place[]
  renderBelow?: (place: Place) => ReactNode
  /** Lines that are drawn even where they lie in folded context. */
  pinned?: Place[]
  /** Drawn as not happening. */
  struck?: Hunk[]
  /** Marked. Each object is scrolled to once. */
  cursor?: Place
  onPick?: (place: Place) => void
  onComment?: (place: Place) => void
}
