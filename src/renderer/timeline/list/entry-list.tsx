import { Undo2, X } from 'lucide-react'
import { useMemo, useState, type ReactNode } from 'react'
import type { HeadMove } from '../../../shared/git'
import type { EntrySummary } from '../../../shared/timeline'
import { openChanges } from '../../changes/open-changes'
import { Button, counted, IconButton, Spacer, useCoreEvent } from '../../ui'
import { previewRestore, viewEntry } from '../dialog-store'
import { RowGrid } from '../row-grid'
import { DayRow, EntryRow, MoveRow, TurnRow } from './entry-row'
import { createCountsCache } from './line-counts'
import styles from './pane.module.css'
import { rowsOf, type Row } from './rows'

interface EntryListProps {
  entries: EntrySummary[]
  moves: HeadMove[] | undefined
  grewAtTop: boolean
  /** In one file's history, counts and ways back cover that file alone. */
  file: string | undefined
  onNearEnd: () => void
}

export function EntryList({ entries, moves, grewAtTop, file, onNearEnd }: EntryListProps): ReactNode {
  const rows = useMemo(() => rowsOf(entries, moves), [entries, moves])
  const countsCache = useMemo(() => createCountsCache(file), [file])
  const [activeKey, setActiveKey] = useState<string>()
  const [ticked, setTicked] = useState<number[]>([])
  useCoreEvent('timeline.entry', ({ entry }) => entry.author === 'rewind' && setTicked([]))

  const paths = file === undefined ? undefined : [file]
  const open = (entry: EntrySummary): void =>
    viewEntry({ id: entry.id, path: entry.files[0]?.path, among: entries, paths })
  const rewind = ({ id }: EntrySummary): void => previewRestore({ kind: 'rewind', entry: id, paths })
  const showSince = ({ id }: EntrySummary): void => openChanges({ since: { kind: 'entry', entry: id }, path: file })
  const undo = (ids: number[]): void => previewRestore({ kind: 'undo', entries: ids, paths })

  function tick({ id }: EntrySummary): void {
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id])
  }

  function tickUpTo({ id }: EntrySummary): void {
    const from = ticked.at(-1) ?? id
    const between = entries.filter((entry) => (entry.id - from) * (entry.id - id) <= 0)
    setTicked([...new Set([...ticked, ...between.map((entry) => entry.id)])])
  }

  const onEntry = (act: (entry: EntrySummary) => void) => (row: Row) => row.kind === 'entry' && act(row.entry)

  function draw(row: Row): ReactNode {
    if (row.kind === 'day') return <DayRow time={row.time} />
    if (row.kind === 'move') return <MoveRow move={row.move} />
    if (row.kind === 'turn') {
      return (
        <TurnRow title={row.title} size={row.entries.length} onUndo={() => undo(row.entries.map(({ id }) => id))} />
      )
    }
    const { entry } = row
    return (
      <EntryRow
        entry={entry}
        countsCache={countsCache}
        isTicked={ticked.includes(entry.id)}
        onTick={() => tick(entry)}
        onShowSince={() => showSince(entry)}
        onRewind={() => rewind(entry)}
        onUndo={() => undo([entry.id])}
      />
    )
  }

  return (
    <>
      <RowGrid
        label="Changes"
        items={rows}
        keyOf={(row) => row.key}
        rowHeight={44}
        activeKey={activeKey}
        onActivate={(row) => setActiveKey(row.key)}
        isHeading={(row) => row.kind !== 'entry'}
        onClick={(row, { shiftKey, ctrlKey, metaKey }) => {
          if (shiftKey) onEntry(tickUpTo)(row)
          else onEntry(ctrlKey || metaKey ? tick : open)(row)
        }}
        keys={{
          Enter: onEntry(open),
          ' ': onEntry(tick),
          c: onEntry(showSince),
          r: onEntry(rewind),
          u: onEntry(({ id }) => undo(ticked.length > 0 ? ticked : [id])),
          Escape: () => setTicked([]),
        }}
        grewAtTop={grewAtTop}
        onNearEnd={onNearEnd}
      >
        {draw}
      </RowGrid>
      {ticked.length > 0 && (
        <div className={styles.selection}>
          <span role="status">{counted(ticked.length)} selected</span>
          <Spacer />
          <Button size="sm" icon={Undo2} onClick={() => undo(ticked)}>
            Undo selected…
          </Button>
          <IconButton icon={X} label="Clear selection" keys="Escape" onClick={() => setTicked([])} />
        </div>
      )}
    </>
  )
}
