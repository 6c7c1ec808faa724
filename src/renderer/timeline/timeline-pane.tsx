import { History, SearchX } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { useStore } from 'zustand'
import { useAction, useKeyHints } from '../actions'
import { showPane } from '../app/panes'
import { useGit } from '../changes/git-state'
import { call } from '../core'
import { Button, Callout, EmptyState, ErrorState, LoadingState, PaneHeader, useCoreEvent } from '../ui'
import { EntryList } from './list/entry-list'
import { createFeed } from './list/feed'
import { clearFilter, useFilter } from './list/filter-store'
import { AuthorFilter, FileFilter } from './list/filters'
import { HistoryStatus } from './list/history-status'
import styles from './list/pane.module.css'

const group = 'Timeline'
const KEY_HINTS = [
  { group, title: 'Show the change', keys: 'Enter' },
  { group, title: 'Select the change, or tick a file in a preview', keys: 'Space' },
  { group, title: 'Undo the change, or all that are selected', keys: 'U' },
  { group, title: 'Rewind to before the change', keys: 'R' },
  { group, title: 'Show all changes since before it', keys: 'C' },
  { group, title: 'In an open change, show the older one', keys: 'J' },
  { group, title: 'In an open change, show the newer one', keys: 'K' },
  { group, title: 'Confirm a preview', keys: '$mod+Enter' },
]

export function TimelinePane(): ReactNode {
  const pane = useRef<HTMLDivElement>(null)
  const filter = useFilter()
  const git = useGit()
  const [feed] = useState(() => createFeed((input) => call('timeline.list', input)))
  const { entries, shownFilter, error, grewAtTop, load, loadOlder, loadNewer } = useStore(feed)

  useEffect(() => void load(filter), [load, filter])
  useCoreEvent('timeline.entry', ({ entry }) => {
    void loadNewer()
    // A way back changes which of the older entries count as undone.
    if (entry.author === 'rewind') void load(filter)
  })
  useCoreEvent('timeline.pruned', () => void load(filter))

  useKeyHints(KEY_HINTS)
  useAction({
    id: 'timeline.filter',
    title: 'Find a file’s changes',
    group,
    run() {
      flushSync(() => {
        clearFilter()
        showPane('timeline')
      })
      pane.current?.querySelector('input')?.focus()
    },
  })

  function body(): ReactNode {
    const retry = (): void => void load(filter)
    if (!entries) return error ? <ErrorState message={error} onRetry={retry} /> : <LoadingState />
    const isFiltered = Boolean(shownFilter.path ?? shownFilter.authors)
    const moves = isFiltered ? undefined : git?.moves
    const retryButton = (
      <Button size="sm" onClick={retry}>
        Try again
      </Button>
    )
    return (
      <>
        {error && (
          <Callout className={styles.problem} tone="error" action={retryButton}>
            {error}
          </Callout>
        )}
        {entries.length === 0 && !moves?.length ? (
          <NoEntries isFiltered={isFiltered} />
        ) : (
          <EntryList
            key={JSON.stringify(shownFilter)}
            entries={entries}
            moves={moves}
            grewAtTop={grewAtTop}
            file={shownFilter.exact ? shownFilter.path : undefined}
            onNearEnd={() => void loadOlder()}
          />
        )}
      </>
    )
  }

  return (
    <div ref={pane} className={styles.pane}>
      <PaneHeader title="Timeline">
        <AuthorFilter />
      </PaneHeader>
      <FileFilter />
      {body()}
      <HistoryStatus />
    </div>
  )
}

function NoEntries({ isFiltered }: { isFiltered: boolean }): ReactNode {
  return isFiltered ? (
    <EmptyState
      icon={SearchX}
      title="No change matches"
      action={<Button onClick={clearFilter}>Clear filters</Button>}
    />
  ) : (
    <EmptyState icon={History} title="No changes yet">
      Every change to the project’s files appears here, whoever makes it, and can be taken back.
    </EmptyState>
  )
}
