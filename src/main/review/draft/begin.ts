import type { Cause } from '../../workspace/types'
import { newReview } from '../proposals'
import type { Review } from '../records'
import type { ReviewState } from '../review-state'

/** The conversation's draft, which is begun if there is none. It runs in the conversation's order. */
export function beginDraft(state: ReviewState, conversation: string, cause: Cause): Review {
  const draft = state.draftOf(conversation)
  if (draft && state.store.files(draft).length > 0) return draft
  return state.save({ ...(draft ?? newReview(conversation, 'draft', cause)), cause }, { files: [] })
}
