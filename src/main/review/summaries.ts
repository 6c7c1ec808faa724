// What the window is told of reviews and cards. Nothing here is stored: it is read from the timeline and the kept state.
import type { ProposalStatus, ProposalSummary, ReviewSummary } from '../../shared/review'
import type { Workspace } from '../workspace/types'
import { listedFiles, tallyOf } from './file-list'
import { filesOfChanges, summaryOfChange, type FileUnderReview } from './file/file-under-review'
import type { Card, Review } from './records'

export function summaryOfReview(review: Review, files: FileUnderReview[]): ReviewSummary {
  const { id, conversation, status, revision, reason, rebased } = review
  const kind = review.kind === 'card' ? 'card' : 'draft'
  const shown = status === 'failed' || status === 'cancelled-out' ? 'closed' : status
  return { id, conversation, kind, status: shown, revision, reason, rebased, ...tallyOf(files, kind) }
}

function statusOf({ share }: Card, { status, kind }: Review, isTakenBack: boolean): ProposalStatus {
  if (status === 'open' && kind === 'card') return 'waiting'
  if (status === 'open') return share === 'rejected' || share === 'cancelled-out' ? share : 'staged'
  if (status !== 'applied') return share === 'cancelled-out' ? share : status
  if (share === 'rejected' || share === 'cancelled-out') return share
  if (isTakenBack) return 'reverted'
  return share === 'part' ? 'partly-applied' : 'applied'
}

/** `reviews` has at least those of the cards. */
export function summariesOfCards(cards: Card[], reviews: Review[], timeline: Workspace['timeline']): ProposalSummary[] {
  const byId = new Map(reviews.map((review) => [review.id, review]))
  const entries = timeline.tagged(
    cards.flatMap(({ review, revertTag }) => (revertTag ? [review, revertTag] : [review])),
  )
  return cards.flatMap((card) => {
    const { id, conversation, callId, tool, revertTag = '' } = card
    const review = byId.get(card.review)
    if (!review) return []
    const entry = entries.get(review.id)
    const status = statusOf(card, review, entry?.isUndone === true || entries.get(revertTag)?.isUndone === false)
    const isWritten = status === 'applied' || status === 'partly-applied'
    const rejected = new Set(card.rejectedPaths)
    const isOwn = review.kind === 'card'
    return {
      ...{ id, conversation, callId, tool, review: review.id, status },
      files: listedFiles(filesOfChanges(card.changes)).map(({ base, proposed }) => ({
        ...summaryOfChange(base, proposed),
        ...(rejected.has(proposed.path) && { isRejected: true as const }),
      })),
      remark: (isOwn && review.status !== 'open' && review.decision?.remark) || undefined,
      entry: isWritten || status === 'reverted' ? entry?.id : undefined,
      canRevert: isWritten,
      canReopen: isOwn && status === 'rejected',
    }
  })
}
