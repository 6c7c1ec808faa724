import type { DraftFolders } from '../../drafts/types'
import type { ReviewState } from '../review-state'
import type { OpenDrafts } from './open-drafts'
import { endPart } from './partial-apply'

/** Mends what a process left that died. A sub-agent's draft is mended with its conversation. */
export async function recoverDrafts(state: ReviewState, opened: OpenDrafts, folders: DraftFolders): Promise<void> {
  for (const { id, conversation, applyingPart } of state.store.openReviews()) {
    // A part that is not written yet may be another process's, which is at it now.
    const isWritten = applyingPart !== undefined && state.store.find(applyingPart)?.status === 'applied'
    if (isWritten) await state.inOrder(conversation, () => endPart(state, id))
  }
  for (const id of folders.interrupted()) {
    const review = state.store.find(id)
    if (review?.status !== 'open') await folders.finish(id)
    else if (review.kind === 'draft') await opened.collectLeft(id)
  }
}
