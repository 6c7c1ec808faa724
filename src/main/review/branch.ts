import type { ReviewState } from './review-state'

/** Going back to a message: the cards after it go with the abandoned branch. An open draft stays where it is. */
export function moveCards(
  state: ReviewState,
  { callIds, from, to }: { callIds: string[]; from: string; to: string },
): Promise<void> {
  const { store } = state
  const calls = new Set(callIds)
  return state.inOrder(from, () => {
    for (const review of store.reviewsOf(from)) {
      const cards = store.cards('review', review.id)
      const abandoned = cards.filter(({ callId, conversation }) => conversation === from && calls.has(callId))
      if (abandoned.length === 0) continue
      const stays = abandoned.length < cards.length || (review.kind === 'draft' && review.status === 'open')
      const owner = stays ? review : { ...review, conversation: to, cause: { ...review.cause, conversation: to } }
      state.save(owner, { cards: abandoned.map((card) => ({ ...card, conversation: to })) })
    }
    state.announceOutdated(from)
  })
}
