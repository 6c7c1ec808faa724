import { lazy, Suspense, useMemo, type ReactNode, type Ref } from 'react'
import type { CellDiff, DiffNote, Hunk, TextDiff } from '../../shared/diff'
import styles from './diff-view.module.css'
import { Note } from './notes'
import type { Place } from './places'

const CodeDiff = lazy(() => import('./code/code-diff'))

export const LINE_HEIGHT = 20
const ANNOTATION_HEIGHT = 28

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
  /** Marked, and scrolled to whenever it is another object. */
  cursor?: Place
  onPick?: (place: Place) => void
  onComment?: (place: Place) => void
}

const identities = new WeakMap<TextDiff, string>()

function identityOf(text: TextDiff): string {
  const identity = identities.get(text) ?? crypto.randomUUID()
  identities.set(text, identity)
  return identity
}

/** Close to the real height, so that a list does not jump when the lines arrive. */
function estimateHeight({ text, notes, annotated = [] }: TextDiffProps): number {
  const lines = text.hunks.reduce((rows, hunk) => rows + hunk.lines.length + (hunk.oldStart > 1 ? 1 : 0), 0)
  return lines * LINE_HEIGHT + (notes.length + annotated.length) * ANNOTATION_HEIGHT
}

export function TextDiffView(props: TextDiffProps): ReactNode {
  const identity = identityOf(props.text)
  const height = estimateHeight(props)
  const { notes, annotated, renderBelow } = props
  const places = useMemo(
    () => [...notes.map(({ line }): Place => ({ side: 'new', line })), ...(annotated ?? [])],
    [notes, annotated],
  )
  const below = (place: Place): ReactNode => (
    <>
      {notes.map((note, index) => place.side === 'new' && place.line === note.line && <Note key={index} note={note} />)}
      {renderBelow?.(place)}
    </>
  )
  return (
    <Suspense fallback={<div className={styles.viewport} style={{ height }} aria-busy />}>
      {/* A reused view would go on showing the old lines until the new ones are coloured. */}
      <CodeDiff
        key={identity}
        identity={identity}
        estimatedHeight={height}
        {...props}
        annotated={places}
        renderBelow={below}
      />
    </Suspense>
  )
}
