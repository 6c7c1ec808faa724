import { History, Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { EntrySummary } from '../../../shared/timeline'
import { Button, Callout, Dialog, EmptyState, ErrorState, LoadingState, Segmented, Spacer } from '../../ui'
import { useCommand, useCoreEvent } from '../../ui'
import { previewRestore, viewEntry, type ViewedEntry } from '../dialog-store'
import browser from '../files/file-browser.module.css'
import { useFilter } from '../list/filter-store'
import { AMBIGUOUS, AUTHOR_NAMES, formatMoment, PRUNED, shorten } from '../wording'
import { EntryFiles, type Span } from './entry-files'
import styles from './entry.module.css'

const SPANS = [
  { value: 'entry', label: 'This change' },
  { value: 'since', label: 'From before it to now' },
] as const

const originOf = ({ id, author, time, turnTitle }: EntrySummary): string =>
  [`#${id}`, AUTHOR_NAMES[author], formatMoment(time), turnTitle && `“${turnTitle}”`].filter(Boolean).join(' · ')

export function EntryDialog({ id, path }: ViewedEntry): ReactNode {
  const [span, setSpan] = useState<Span>('entry')
  const [activePath, setActivePath] = useState(path)
  const [changes, setChanges] = useState(0)
  useCoreEvent('timeline.entry', () => setChanges((count) => count + 1))
  const loaded = useCommand('timeline.entry', { id })
  const since = useCommand('timeline.filesSince', span === 'since' ? { id } : null, changes)
  const entry = loaded.data
  const file = useFilter((filter) => (filter.exact ? filter.path : undefined))
  const paths = file !== undefined && file === path ? [file] : undefined

  function body(): ReactNode {
    const { error, reload } = span === 'since' ? since : loaded
    const files = span === 'since' ? since.data : entry?.files
    if (error) return <ErrorState message={error} onRetry={reload} />
    if (!entry || !files) return <LoadingState />
    if (files.length === 0) {
      return <EmptyState title="No difference">Every file is as it was just before this change.</EmptyState>
    }
    return <EntryFiles {...{ entry, files, span, changes, activePath }} onActivate={setActivePath} />
  }

  return (
    <Dialog
      className={browser.dialog}
      title={entry ? shorten(entry.label) : `Change #${id}`}
      description={entry ? originOf(entry) : '\u00a0'}
      flush
      onClose={() => viewEntry(undefined)}
      footer={
        entry &&
        !entry.pruned && (
          <>
            <Segmented label="Compare" value={span} options={SPANS} onChange={setSpan} />
            <Spacer />
            <Button icon={Undo2} onClick={() => previewRestore({ kind: 'undo', entries: [id], paths })}>
              Undo this change…
            </Button>
            <Button icon={History} onClick={() => previewRestore({ kind: 'rewind', entry: id, paths })}>
              Rewind to before this…
            </Button>
          </>
        )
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
