import { lazy, Suspense, useMemo, useState, type ReactNode } from 'react'
import styles from './diff-view.module.css'
import { Note } from './notes'
import type { Place } from './places'
import { hasSameLines } from './same-lines'
import { LINE_HEIGHT, type TextDiffProps } from './text-source'

const CodeDiff = lazy(() => import('./code/code-diff'))

const ANNOTATION_HEIGHT = 28

/** Close to the real height, so that a list does not jump when the lines arrive. */
function estimateHeight({ text, notes, annotated = [] }: TextDiffProps): number {
  const lines = text.hunks.reduce((rows, hunk) => rows + hunk.lines.length + (hunk.oldStart > 1 ? 1 : 0), 0)
  return lines * LINE_HEIGHT + (notes.length + annotated.length) * ANNOTATION_HEIGHT
}

export function TextDiffView(props: TextDiffProps): ReactNode {
  // A text that differs only in its marks is not drawn again, so it keeps its colours and its opened context.
  const [latest, setLatest] = useState({ given: props.text, drawn: props.text })
  if (latest.given !== props.text) {
    setLatest({ given: props.text, drawn: hasSameLines(latest.drawn, props.text) ? latest.drawn : props.text })
  }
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
      <CodeDiff {...props} text={latest.drawn} estimatedHeight={height} annotated={places} renderBelow={below} />
    </Suspense>
  )
}
