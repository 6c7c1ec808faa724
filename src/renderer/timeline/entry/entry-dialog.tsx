import { ChevronDown, ChevronUp, History, Undo2 } from 'lucide-react'
import { useState, type KeyboardEvent, type ReactNode } from 'react'
import type { EntrySummary } from '../../../shared/timeline'
import { Button, Callout, Dialog, EmptyState, ErrorState, LoadingState, Segmented, Spacer } from '../../ui'
import { IconButton, useCommand, useCoreEvent } from '../../ui'
import { previewRestore, viewEntry, type ViewedEntry } from '../dialog-store'
import browser from '../files/file-browser.module.css'
import { AMBIGUOUS, AUTHOR_NAMES, formatMoment, PRUNED, shorten } from '../wording'
import { EntryFiles, type Comparison } from './entry-files'
import styles from './entry.module.css'

const COMPARISONS = [
  { value: 'entry', label: 'This change' },
  { value: 'since', label: 'From before it to now' },
] as const

const originOf = ({ id, author, time, turnTitle }: EntrySummary): string =>
  [`#${id}`, AUTHOR_NAMES[author], formatMoment(time), turnTitle && `“${turnTitle}”`].filter(Boolean).join(' · ')

export function EntryDialog({ id, path, among = [], paths }: ViewedEntry): ReactNode {
  const [comparison, setComparison] = useState<Comparison>('entry')
  const [activePath, setActivePath] = useState(path)
  const [changes, setChanges] = useState(0)
  useCoreEvent('timeline.entry', () => setChanges((count) => count + 1))
  const loaded = useCommand('timeline.entry', { id })
  const since = useCommand('timeline.filesSince', comparison === 'since' ? { id } : null, changes)
  const entry = loaded.data
  const position = among.findIndex((other) => other.id === id)
  const [newer, older] = [among[position - 1], among[position + 1]]

  function stepTo(other: EntrySummary | undefined): void {
    if (!other) return
    setActivePath(other.files[0]?.path)
    viewEntry({ id: other.id, among, paths })
  }

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === 'k') stepTo(newer)
    if (key === 'j') stepTo(older)
  }

  function body(): ReactNode {
    const { error, reload } = comparison === 'since' ? since : loaded
    const files = comparison === 'since' ? since.data : entry?.files
    if (error) return <ErrorState message={error} onRetry={reload} />
    if (!entry || !files) return <LoadingState />
    if (files.length === 0) {
      return <EmptyState title="No difference">Every file is as it was just before this change.</EmptyState>
    }
    return <EntryFiles {...{ entry, files, comparison, changes, activePath }} onActivate={setActivePath} />
  }

  return (
    <Dialog
      className={browser.dialog}
      title={entry ? shorten(entry.label) : `Change #${id}`}
      description={entry ? originOf(entry) : '\u00a0'}
      flush
      onClose={() => viewEntry(undefined)}
      onKeyDown={onKeyDown}
      footer={
        <>
          {among.length > 1 && (
            <div className={styles.steps}>
              <IconButton
                icon={ChevronUp}
                label="Newer change"
                keys="K"
                aria-disabled={!newer}
                onClick={() => stepTo(newer)}
              />
              <IconButton
                icon={ChevronDown}
                label="Older change"
                keys="J"
                aria-disabled={!older}
                onClick={() => stepTo(older)}
              />
            </div>
          )}
          <Segmented label="Compare" value={comparison} options={COMPARISONS} onChange={setComparison} />
          <Spacer />
          <Button icon={Undo2} onClick={() => previewRestore({ kind: 'undo', entries: [id], paths })}>
            Undo this change…
          </Button>
          <Button icon={History} onClick={() => previewRestore({ kind: 'rewind', entry: id, paths })}>
            Rewind to before this…
          </Button>
        </>
      }
    >
      {(entry?.pruned || entry?.ambiguous) && (
        <div className={styles.note}>
          <Callout>{entry.pruned ? PRUNED : AMBIGUOUS}</Callout>
        </div>
      )}
      {body()}
    </Dialog>
  )
}
