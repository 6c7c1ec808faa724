import { useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { whyNoCommit, type GitHead } from '../../../shared/git'
import type { Review } from '../../review/use-review'
import { Button, Callout, Dialog } from '../../ui'
import { useGit } from '../git-state'
import { openChanges } from '../open-changes'
import { chooseOnly } from './choices'
import { commit, useCommitting, useMessage } from './committing'
import { COMMIT_KEYS, MessageField } from './message-field'

/** Stands beside a draft's Apply where there is a repository. */
export function ApplyAndCommit({ review, disabled }: { review: Review; disabled: boolean }): ReactNode {
  const head = useGit()?.head
  const isCommitting = useCommitting(({ isRunning }) => isRunning)
  const [revision, setRevision] = useState<number>()
  if (!head) return null
  return (
    <>
      <Button disabled={disabled || isCommitting} onClick={() => setRevision(review.summary.revision)}>
        Apply and commit…
      </Button>
      {/* A new revision closes it, since the dialog hides what has changed. The message stays. */}
      {revision === review.summary.revision && (
        <MessageDialog {...{ review, head, disabled }} onClose={() => setRevision(undefined)} />
      )}
    </>
  )
}

interface MessageDialogProps {
  review: Review
  head: GitHead
  disabled: boolean
  onClose: () => void
}

function MessageDialog({ review, head, disabled, onClose }: MessageDialogProps): ReactNode {
  const [message] = useMessage()
  const content = { draft: review.id }
  const hasConflict = review.files.some(({ conflict, mark }) => conflict && mark !== 'rejected')
  const obstacle = hasConflict
    ? 'Some files conflict with your project. Settle or reject them first.'
    : whyNoCommit(head)
  const isReady = message.trim() !== '' && !obstacle && !disabled

  async function commitApplied(): Promise<void> {
    if (await commit(content, message)) return
    const paths = review.files.flatMap(({ path, mark }) => (mark === 'kept' || mark === 'partly-kept' ? [path] : []))
    chooseOnly(head.commit, paths)
    useCommitting.setState(({ problem }) => ({ problem: `The draft was applied. ${problem ?? ''}` }))
    openChanges()
  }
  function onCommit(): void {
    if (!isReady) return
    flushSync(onClose)
    review.decide('accept', () => void commitApplied())
  }

  const buttons = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" keys={COMMIT_KEYS} disabled={!isReady} onClick={onCommit}>
        Apply and commit
      </Button>
    </>
  )
  return (
    <Dialog
      title={`Apply and commit to ${head.branch ?? 'the detached HEAD'}`}
      description="Only the draft’s changes are committed. Your other work, staged or not, stays as it is."
      footer={buttons}
      onClose={onClose}
    >
      {obstacle ? <Callout tone="warning">{obstacle}</Callout> : <MessageField {...{ content, onCommit }} autoFocus />}
    </Dialog>
  )
}
