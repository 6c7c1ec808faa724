import { Check, GitMerge, MessageSquare, X } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import { VList, type VListHandle } from 'virtua'
import type { ProposedFile } from '../../../shared/review'
import { Counts } from '../../diff/line-counts'
import { FilePath, plural, Spacer } from '../../ui'
import { isRejected, isReviewed, totalCounts, type Draft } from '../draft'
import { FileIcon } from '../file/file-title'
import { KeyLegend } from '../key-legend'
import type { Review } from '../use-review'
import styles from './full.module.css'

const LEGEND = {
  nextHunk: 'Next hunk',
  nextFile: 'Next file',
  rejectHunk: 'Reject hunk',
  reviewed: 'Reviewed',
  comment: 'Comment',
  edit: 'Edit',
}

export function FileList({ review, current }: { review: Review; current: ProposedFile }): ReactNode {
  const { draft, subject } = review
  const { files } = subject
  const done = files.filter((file) => isReviewed(draft, file)).length
  const list = useRef<VListHandle>(null)
  const index = files.indexOf(current)
  useEffect(() => void list.current?.scrollToIndex(index, { align: 'nearest' }), [index])

  return (
    <nav className={styles.files} aria-label="Files">
      <div className={styles.progress}>
        <span>
          {done} of {plural(files.length, 'file')} reviewed
        </span>
        <Counts counts={totalCounts(files)} />
        <progress aria-label="Files reviewed" value={done} max={files.length} />
      </div>
      <VList ref={list} className={styles.list} data={files} data-virtual-rows>
        {(file) => (
          <button
            key={file.path}
            type="button"
            className={styles.row}
            aria-current={file === current}
            data-rejected={isRejected(draft, file) || undefined}
            onClick={() => review.moveTo({ path: file.path })}
          >
            <FileIcon file={file} />
            <FilePath path={file.path} />
            <Spacer />
            {draft.comments.some(({ path }) => path === file.path) && <MessageSquare aria-label="has comments" />}
            <Counts counts={file.counts} />
            <Mark draft={draft} file={file} />
          </button>
        )}
      </VList>
      <KeyLegend className={styles.legend} names={LEGEND} />
    </nav>
  )
}

function Mark({ draft, file }: { draft: Draft; file: ProposedFile }): ReactNode {
  if (isRejected(draft, file)) return <X className={styles.bad} aria-label="rejected" />
  if (file.conflict) return <GitMerge className={styles.bad} aria-label="has a conflict" />
  if (isReviewed(draft, file)) return <Check className={styles.good} aria-label="reviewed" />
  return <span className={styles.unmarked} />
}
