import { Binary, Gauge, Info } from 'lucide-react'
import prettyBytes from 'pretty-bytes'
import { useMemo, type ReactNode } from 'react'
import type { CellDiff, DiffNote, FileDiff, TextDiff } from '../../shared/diff'
import { Badge } from '../ui'
import styles from './diff-view.module.css'
import { arrangeNotes } from './arrange-notes'
import { Note, Strip } from './notes'
import { TextDiffView } from './text-diff-view'
import type { TextSource } from './text-source'

interface DiffViewProps {
  diff: FileDiff
  /** Takes the height of its flex column. Otherwise it grows up to `--diff-max-height` and then scrolls. */
  fill?: boolean
  /** Draws a file's text, or a cell's, in place of the read-only view. */
  renderText?: (source: TextSource) => ReactNode
  noteAction?: (note: DiffNote) => ReactNode
}

/** What a file's change holds: its notes, then its lines. The caller draws the header. */
export function DiffView({ diff, fill, renderText, noteAction }: DiffViewProps): ReactNode {
  const notes = useMemo(() => arrangeNotes(diff), [diff])
  const draw = (text: TextDiff, cell?: CellDiff): ReactNode => {
    const source = { path: diff.path, text, cell, notes: notes.onLines, fill: fill && !cell }
    return (
      <>
        {text.coarse && (
          <Strip icon={Gauge}>An exact diff took too long, so some unchanged lines show as changed.</Strip>
        )}
        {renderText ? renderText(source) : <TextDiffView {...source} />}
      </>
    )
  }
  return (
    <div className={styles.view} data-fill={fill || undefined}>
      {notes.onTop.map((note, index) => (
        <Note key={index} note={note} action={noteAction?.(note)} />
      ))}
      <Body diff={diff} draw={draw} />
    </div>
  )
}

interface BodyProps {
  diff: FileDiff
  draw: (text: TextDiff, cell?: CellDiff) => ReactNode
}

function Body({ diff, draw }: BodyProps): ReactNode {
  const { body } = diff
  switch (body.kind) {
    case 'text':
      return body.hunks.length > 0 ? draw(body) : <Strip icon={Info}>{whyNoLines(diff)}</Strip>
    case 'notebook':
      if (body.cells.length === 0) return <Strip icon={Info}>No cell changes.</Strip>
      return body.cells.map((cell) => (
        <div key={`${cell.change} ${cell.cellId}`} className={styles.cell}>
          <CellHeader cell={cell} />
          {cell.source.hunks.length > 0 && draw(cell.source, cell)}
        </div>
      ))
    case 'binary': {
      const sizes = [body.beforeSize, body.afterSize].filter((size) => size !== null)
      return <Strip icon={Binary}>Binary file, {sizes.map((size) => prettyBytes(size)).join(' → ')}</Strip>
    }
    case 'described':
      return <Strip icon={Info}>{body.description}</Strip>
  }
}

function whyNoLines({ change, movedFrom }: FileDiff): string {
  if (movedFrom) return 'The text stays as it is.'
  return change === 'modified' ? 'No line changes.' : 'An empty file.'
}

function CellHeader({ cell }: { cell: CellDiff }): ReactNode {
  return (
    <div className={styles.cellHeader}>
      <strong>Cell {cell.index + 1}</strong>
      {cell.previousCellType ? `${cell.previousCellType} → ${cell.cellType}` : cell.cellType}
      {cell.change === 'added' && <Badge tone="added">New</Badge>}
      {cell.change === 'deleted' && <Badge tone="removed">Deleted</Badge>}
      {cell.outputs !== 'same' && <Badge>Outputs {cell.outputs}</Badge>}
    </div>
  )
}
