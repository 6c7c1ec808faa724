import { TriangleAlert } from 'lucide-react'
import { useMemo, useRef, useState, type ReactNode, type Ref } from 'react'
import type { BatchView as Batch, ProposalSummary } from '../../shared/review'
import { call } from '../core'
import { Strip } from '../diff/notes'
import { ErrorState, LoadingState, useCommand } from '../ui'
import { DecisionBar } from './decision-bar'
import { FilesReview } from './full/files-review'
import { ReviewDialog } from './full/review-dialog'
import type { KeyHandlers } from './keys'
import { reusingFiles } from './same-files'
import { hasUnsentChoices } from './use-draft'
import { useReview, type Subject } from './use-review'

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
  return (
    <ReviewDialog ref={frame} title="Review the staged edits" keys={keys} onClose={onClose}>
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
    </ReviewDialog>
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
  return (
    <>
      <FilesReview review={review} keys={keys} />
      {staged.some(({ id }) => hasUnsentChoices(id)) && (
        <Strip icon={TriangleAlert} tone="warning">
          What you marked or typed on the card of a staged edit counts only if you decide on that card.
        </Strip>
      )}
      <DecisionBar review={review} />
    </>
  )
}
