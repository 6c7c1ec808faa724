import { TriangleAlert } from 'lucide-react'
import { useImperativeHandle, useMemo, useRef, useState, type ReactNode, type Ref } from 'react'
import type { BatchView as Batch, ProposalSummary } from '../../../shared/review'
import { call } from '../../core'
import { useLayout } from '../../diff/layout'
import { Counts } from '../../diff/line-counts'
import { Strip } from '../../diff/notes'
import { Checkbox, Dialog, EmptyState, ErrorState, isTyping, LoadingState, Spacer, useCommand } from '../../ui'
import { CursorAnnouncer } from '../cursor-announcer'
import { DecisionBar } from '../decision-bar'
import { isReviewed, withReviewed } from '../draft'
import { FileReview } from '../file/file-review'
import { FileTitle } from '../file/file-title'
import { FileTools, RejectFileButton } from '../file/file-tools'
import { reviewKeyHandlers } from '../key-handlers'
import { handleKey, type KeyHandlers } from '../keys'
import { reusingFiles } from '../same-files'
import { hasUnsentChoices } from '../use-draft'
import { useReview, type Subject } from '../use-review'
import styles from './batch.module.css'
import { FileList } from './file-list'

interface BatchViewProps {
  conversation: string
  staged: ProposalSummary[]
  onClose: () => void
}

export function BatchView({ conversation, staged, onClose }: BatchViewProps): ReactNode {
  const version = staged.map(({ id, revision }) => `${id} ${revision}`).join()
  const { data, error, loading, reload } = useCommand('review.batch', { conversation }, version)
  const [shown, setShown] = useState<{ answer: Batch; batch: Batch }>()
  if (data && data !== shown?.answer) {
    setShown({ answer: data, batch: { ...data, files: reusingFiles(shown?.batch.files, data.files) } })
  }
  const frame = useRef<HTMLDivElement>(null)
  const keys = useRef<() => KeyHandlers>(null)
  const [, toggleLayout] = useLayout()
  return (
    <Dialog
      ref={frame}
      title="Review the staged edits"
      size="full"
      flush
      onClose={onClose}
      onEscapeKeyDown={(event) => isTyping(event) && event.preventDefault()}
      onKeyDown={(event) => handleKey(event, { ...keys.current?.(), layout: toggleLayout })}
    >
      {error !== undefined ? (
        <ErrorState message={error} onRetry={reload} />
      ) : shown ? (
        <BatchReview
          {...{ conversation, staged, keys, reload }}
          isLoading={loading}
          batch={shown.batch}
          refocus={() => frame.current?.focus()}
        />
      ) : (
        <LoadingState />
      )}
    </Dialog>
  )
}

interface BatchReviewProps {
  conversation: string
  batch: Batch
  staged: ProposalSummary[]
  isLoading: boolean
  keys: Ref<() => KeyHandlers>
  reload: () => void
  refocus: () => void
}

function BatchReview({ conversation, batch, staged, isLoading, keys, reload, refocus }: BatchReviewProps): ReactNode {
  const latest = useMemo<Subject>(() => {
    const { revision } = batch
    return {
      ...batch,
      owner: { conversation },
      amend: (amendment) => call('review.amendBatch', { conversation, revision, amendment }).finally(reload),
      decide: (decision) => call('review.decideBatch', { conversation, revision, decision }).finally(reload),
    }
  }, [conversation, batch, reload])
  const review = useReview({ draftId: conversation, latest, isLoading, refocus })
  const { draft, subject, cursor, moveTo, update } = review
  const { files } = subject
  const file = files.find(({ path }) => path === (cursor ?? draft.editing)?.path) ?? files[0]
  // Without this, a file that the agent stages meanwhile could take the place of the one being read.
  if (file && cursor?.path !== file.path) moveTo({ path: file.path })
  const reasonField = useRef<HTMLInputElement>(null)

  function markReviewed(isDone: boolean): void {
    if (!file) return
    update((present) => withReviewed(present, file, isDone))
    const index = files.indexOf(file)
    const next = [...files.slice(index + 1), ...files.slice(0, index)].find((other) => !isReviewed(draft, other))
    if (isDone && next) moveTo({ path: next.path })
  }

  useImperativeHandle(
    keys,
    () => () =>
      reviewKeyHandlers(review, {
        reason: () => reasonField.current?.focus(),
        reviewed() {
          refocus()
          markReviewed(file !== undefined && !isReviewed(draft, file))
        },
      }),
  )

  return (
    <>
      {file ? (
        <div className={styles.columns}>
          <FileList review={review} current={file} />
          <div className={styles.main} role="group" aria-label={file.path}>
            <div className={styles.header}>
              <FileTitle file={file} />
              <Counts counts={file.counts} />
              <Spacer />
              <FileTools file={file} onDisk="old" review={review} />
              <RejectFileButton file={file} review={review} />
              <Checkbox className={styles.reviewed} checked={isReviewed(draft, file)} onChange={markReviewed}>
                Reviewed
              </Checkbox>
            </div>
            <FileReview key={file.path} review={review} file={file} fill />
          </div>
        </div>
      ) : (
        <EmptyState title="Nothing would change">The staged edits cancel each other out.</EmptyState>
      )}
      {staged.some(({ id }) => hasUnsentChoices(id)) && (
        <Strip icon={TriangleAlert} tone="warning">
          What you marked or typed on the card of a staged edit counts only if you decide on that card.
        </Strip>
      )}
      <DecisionBar review={review} reasonField={reasonField} isBatch />
      <CursorAnnouncer review={review} />
    </>
  )
}
