import { ChevronDown, ChevronRight, Maximize2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ListedChanges } from '../../../shared/timeline'
import { useToggle } from '../../conversation/transcript/toggled'
import { Counts } from '../../diff/line-counts'
import { Badge, Button, FilePath, IconButton, plural } from '../../ui'
import { viewEntry } from '../dialog-store'
import { ChangeIcon } from '../marks'
import { shownPath, UNSTORED } from '../wording'
import styles from './inline-files.module.css'
import { LoadedDiff } from './loaded-diff'
import { useKeptAnswer } from './use-kept-answer'

export const MOST_LISTED = 8
const MOST_OPENED = 3
const MOST_LINES_OPENED = 60

interface Props {
  entry: ListedChanges
  mostListed?: number
  /** Without it, the other files are shown in the entry's dialog. */
  onShowMore?: () => void
}

/** The first files of an entry, for a card in the conversation. A few short diffs start open. */
export function InlineFiles({ entry, mostListed = MOST_LISTED, onShowMore }: Props): ReactNode {
  const listed = entry.files.slice(0, mostListed)
  return (
    <ul>
      {listed.map((file) => (
        <InlineFile key={file.path} entry={entry} file={file} />
      ))}
      {entry.fileCount > listed.length && (
        <li className={styles.more}>
          <Button variant="ghost" size="sm" onClick={onShowMore ?? (() => viewEntry({ id: entry.id }))}>
            {onShowMore ? 'Show more' : `Show all ${plural(entry.fileCount, 'file')}`}
          </Button>
        </li>
      )}
    </ul>
  )
}

function InlineFile({ entry, file }: { entry: ListedChanges; file: ListedChanges['files'][number] }): ReactNode {
  const { path, entries } = file
  const [id, earlier] = [entries?.at(-1) ?? entry.id, entries?.slice(0, -1)]
  const [isToggled, toggle] = useToggle(`entry ${id} ${path}`)
  const counts = useKeptAnswer(entry, 'timeline.counts', { ids: [id], path, earlier }).data?.[id]
  // A way back was seen in its preview, and a deleted file's lines say no more than its name.
  const isNews = entry.author !== 'rewind' && file.change !== 'deleted'
  const startsOpen =
    isNews && entry.fileCount <= MOST_OPENED && !!counts && counts.added + counts.removed <= MOST_LINES_OPENED
  const isOpen = startsOpen !== isToggled
  const diff = useKeptAnswer(entry, 'timeline.diff', isOpen ? { id, path, earlier } : null)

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
