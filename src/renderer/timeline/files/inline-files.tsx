import { ChevronDown, ChevronRight, Maximize2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { EntryFile, EntrySummary } from '../../../shared/timeline'
import { useToggle } from '../../conversation/transcript/toggled'
import { Counts } from '../../diff/line-counts'
import { Badge, Button, FilePath, IconButton, plural } from '../../ui'
import { viewEntry } from '../dialog-store'
import { ChangeIcon } from '../marks'
import { shownPath, UNSTORED } from '../wording'
import styles from './inline-files.module.css'
import { LoadedDiff } from './loaded-diff'
import { useKeptAnswer } from './use-kept-answer'

const MOST_LISTED = 8
const MOST_OPENED = 3
const MOST_LINES_OPENED = 60

/** The first files of an entry, for a card in the conversation. A few short diffs start open. */
export function InlineFiles({ entry }: { entry: EntrySummary }): ReactNode {
  const listed = entry.files.slice(0, MOST_LISTED)
  return (
    <ul>
      {listed.map((file) => (
        <InlineFile key={file.path} entry={entry} file={file} />
      ))}
      {entry.fileCount > listed.length && (
        <li className={styles.more}>
          <Button variant="ghost" size="sm" onClick={() => viewEntry({ id: entry.id })}>
            Show all {plural(entry.fileCount, 'file')}
          </Button>
        </li>
      )}
    </ul>
  )
}

function InlineFile({ entry, file }: { entry: EntrySummary; file: EntryFile }): ReactNode {
  const { id } = entry
  const { path } = file
  const [isToggled, toggle] = useToggle(`entry ${id} ${path}`)
  const counts = useKeptAnswer(entry, 'timeline.counts', { ids: [id], path }).data?.[id]
  // A way back was seen in its preview, and a deleted file's lines say no more than its name.
  const isNews = entry.author !== 'rewind' && file.change !== 'deleted'
  const startsOpen =
    isNews && entry.fileCount <= MOST_OPENED && !!counts && counts.added + counts.removed <= MOST_LINES_OPENED
  const isOpen = startsOpen !== isToggled
  const diff = useKeptAnswer(entry, 'timeline.diff', isOpen ? { id, path } : null)

  return (
    <li className={styles.file}>
      <div className={styles.header}>
        <button type="button" className={styles.toggle} aria-expanded={isOpen} data-disclosure onClick={toggle}>
          {isOpen ? <ChevronDown /> : <ChevronRight />}
          <ChangeIcon change={file.change} />
          <FilePath className={styles.path} path={shownPath(file)} />
          {file.unstored && <Badge title={UNSTORED}>Not stored</Badge>}
          {counts && <Counts counts={counts} />}
        </button>
        <IconButton icon={Maximize2} label={`Open the change to ${path}`} onClick={() => viewEntry({ id, path })} />
      </div>
      {isOpen && (
        <div className={styles.diff}>
          <LoadedDiff diff={diff} />
        </div>
      )}
    </li>
  )
}
