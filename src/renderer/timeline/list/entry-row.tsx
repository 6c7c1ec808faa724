import clsx from 'clsx'
import { FileDiff, GitBranch, GitCommitHorizontal, History, MessageSquare, Undo2 } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { useStore, type StoreApi } from 'zustand'
import { shortCommit, type HeadMove } from '../../../shared/git'
import type { EntrySummary } from '../../../shared/timeline'
import { Counts } from '../../diff/line-counts'
import { Badge, Checkbox, IconButton, plural } from '../../ui'
import { AuthorIcon, Cause } from '../marks'
import { AMBIGUOUS, AUTHOR_NAMES, formatClock, formatDay, PRUNED, summarizeFiles, UNSTORED } from '../wording'
import type { CountsCache } from './line-counts'
import styles from './rows.module.css'

/** A row's controls cost more to mount than all the rest of it, so they exist only under the pointer. */
function useHover(): [isHovered: boolean, handlers: { onMouseMove: () => void; onMouseLeave: () => void }] {
  const [isHovered, setIsHovered] = useState(false)
  return [isHovered, { onMouseMove: () => setIsHovered(true), onMouseLeave: () => setIsHovered(false) }]
}

interface EntryRowProps {
  entry: EntrySummary
  countsCache: StoreApi<CountsCache>
  isTicked: boolean
  onTick: () => void
  onShowSince: () => void
  onRewind: () => void
  onUndo: () => void
}

export function EntryRow({
  entry,
  countsCache,
  isTicked,
  onTick,
  onShowSince,
  onRewind,
  onUndo,
}: EntryRowProps): ReactNode {
  const { id, author } = entry
  const counts = useStore(countsCache, (cache) => cache.counts[id])
  useEffect(() => countsCache.getState().want(id), [countsCache, id])
  const [isHovered, pointer] = useHover()
  const files = summarizeFiles(entry)
  const hasCause = author !== 'outside'

  return (
    <div className={clsx(styles.entry, entry.turn && styles.inTurn, isTicked && styles.ticked)} {...pointer}>
      <span className={styles.gutter}>
        <AuthorIcon author={author} />
        {(isHovered || isTicked) && (
          <Checkbox
            className={styles.tick}
            label={`Select #${id}`}
            tabIndex={-1}
            checked={isTicked}
            onChange={onTick}
          />
        )}
      </span>
      <div className={styles.text}>
        <div className={styles.line}>
          {hasCause ? <Cause entry={entry} /> : <span className="truncate">{files}</span>}
          {counts && <Counts counts={counts} />}
        </div>
        <div className={clsx(styles.line, styles.detail)}>
          <span className="truncate" title={entry.files.map((file) => file.path).join('\n')}>
            #{id} · {AUTHOR_NAMES[author]}
            {hasCause && !(author === 'agent' && entry.label.includes(files)) && ` · ${files}`}
          </span>
          <Flag entry={entry} />
          <time dateTime={entry.time}>{formatClock(entry.time)}</time>
        </div>
      </div>
      {isHovered && (
        <div className={styles.actions}>
          <IconButton
            icon={FileDiff}
            label={`All changes since before #${id}`}
            keys="C"
            tabIndex={-1}
            onClick={onShowSince}
          />
          <IconButton icon={Undo2} label={`Undo #${id}`} keys="U" tabIndex={-1} onClick={onUndo} />
          <IconButton icon={History} label={`Rewind to before #${id}`} keys="R" tabIndex={-1} onClick={onRewind} />
        </div>
      )}
    </div>
  )
}

function Flag({ entry }: { entry: EntrySummary }): ReactNode {
  if (entry.undoneBy) return <Badge title={`Undone by #${entry.undoneBy}`}>Undone</Badge>
  if (entry.isPartlyUndone) return <Badge title="Some of its changes still stand.">Partly undone</Badge>
  if (entry.pruned) return <Badge title={PRUNED}>Pruned</Badge>
  if (entry.files.some((file) => file.unstored)) return <Badge title={UNSTORED}>Not stored</Badge>
  return entry.ambiguous && <Badge title={AMBIGUOUS}>Cause unclear</Badge>
}

export function TurnRow({ title, size, onUndo }: { title: string; size: number; onUndo: () => void }): ReactNode {
  const [isHovered, pointer] = useHover()
  return (
    <div className={styles.turn} {...pointer}>
      <MessageSquare role="img" aria-label="Turn" />
      <span className="truncate" title={title}>
        {title}
      </span>
      {size > 1 && isHovered && (
        <div className={styles.actions}>
          <IconButton icon={Undo2} label={`Undo these ${plural(size, 'change')}`} tabIndex={-1} onClick={onUndo} />
        </div>
      )}
    </div>
  )
}

export function MoveRow({ move: { kind, text, commit, time } }: { move: HeadMove }): ReactNode {
  const words = kind === 'checkout' ? `Checked out ${text === commit ? shortCommit(commit) : text}` : text
  return (
    <div className={styles.move}>
      {kind === 'commit' ? (
        <GitCommitHorizontal role="img" aria-label="Commit" />
      ) : (
        <GitBranch role="img" aria-label="Git" />
      )}
      <span className="truncate" title={words}>
        {words}
      </span>
      <code>{shortCommit(commit)}</code>
      <time dateTime={time}>{formatClock(time)}</time>
    </div>
  )
}

export function DayRow({ time }: { time: string }): ReactNode {
  return <div className={styles.day}>{formatDay(time, new Date())}</div>
}
