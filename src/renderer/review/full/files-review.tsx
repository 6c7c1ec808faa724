import { useEffect, useImperativeHandle, type ReactNode, type Ref } from 'react'
import { Counts } from '../../diff/line-counts'
import { Checkbox, EmptyState, Spacer } from '../../ui'
import { isReviewed, withReviewed } from '../draft'
import { FileReview } from '../file/file-review'
import { FileTitle } from '../file/file-title'
import { FileTools, RejectFileButton } from '../file/file-tools'
import { reviewKeyHandlers } from '../key-handlers'
import type { KeyHandlers } from '../keys'
import type { Review } from '../use-review'
import { FileList } from './file-list'
import styles from './full.module.css'

interface FilesReviewProps {
  review: Review
  keys: Ref<() => KeyHandlers>
}

/** One file at a time at the height of the window, beside the list of all of them. */
export function FilesReview({ review, keys }: FilesReviewProps): ReactNode {
  const { draft, subject, cursor, moveTo, update } = review
  const { files } = subject
  const file = files.find(({ path }) => path === (cursor ?? draft.editing)?.path) ?? files[0]
  // Without this, a file that the agent stages meanwhile could take the place of the one being read.
  useEffect(() => {
    if (file && cursor?.path !== file.path) moveTo({ path: file.path })
  }, [file, cursor, moveTo])

  function markReviewed(isDone: boolean): void {
    if (!file) return
    update((present) => withReviewed(present, file, isDone))
    const index = files.indexOf(file)
    const next = [...files.slice(index + 1), ...files.slice(0, index)].find((other) => !isReviewed(draft, other))
    if (isDone && next) moveTo({ path: next.path })
  }

  function reviewed(): void {
    review.refocus()
    markReviewed(file !== undefined && !isReviewed(draft, file))
  }
  useImperativeHandle(keys, () => () => reviewKeyHandlers(review, { reviewed }))

  if (!file) return <EmptyState title="Nothing would change">The staged edits cancel each other out.</EmptyState>
  const isSet = files.length > 1 || 'conversation' in subject.owner
  return (
    <div className={styles.columns}>
      {isSet && <FileList review={review} current={file} />}
      <div className={styles.main} role="group" aria-label={file.path}>
        <div className={styles.header}>
          <FileTitle file={file} />
          <Counts counts={file.counts} />
          <Spacer />
          <FileTools file={file} onDisk="old" review={review} />
          {isSet && (
            <>
              <RejectFileButton file={file} review={review} />
              <Checkbox className={styles.reviewed} checked={isReviewed(draft, file)} onChange={markReviewed}>
                Reviewed
              </Checkbox>
            </>
          )}
        </div>
        <FileReview key={file.path} review={review} file={file} fill />
      </div>
    </div>
  )
}
