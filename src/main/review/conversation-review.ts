import type { ReviewMode } from '../../shared/settings-schema'
import { isAllowedByRule } from '../permissions/path-rules'
import type { WriteHooks } from '../permissions/write-hooks'
import type { ProjectSettings } from '../settings/types'
import type { Decisions } from './decisions'
import type { NewErrors } from './new-errors'
import { noticeOf, outcomeOf } from './outcomes'
import type { Proposals } from './proposals'
import type { Review } from './records'
import type { ReviewState } from './review-state'
import type { ConversationReview, Proposal, ProposalOutcome } from './types'

export interface ConversationReviewOptions {
  state: ReviewState
  proposals: Proposals
  decisions: Pick<Decisions, 'stopHooks'>
  newErrors: NewErrors
  hooks: WriteHooks
  settings: ProjectSettings
}

/** Chooses, by the mode and the rules, which way each of a conversation's proposals goes. */
export function createConversationReview(
  conversation: string,
  mode: () => ReviewMode,
  { state, proposals, decisions, newErrors, hooks, settings }: ConversationReviewOptions,
): ConversationReview {
  const { store } = state
  /** The rest of the turn is accepted for as long as the conversation stays in this mode. */
  let acceptedIn: ReviewMode | undefined

  function needsNoDecision({ needsDecision, isFinishedWork, tool, changes }: Proposal): boolean {
    if (acceptedIn !== mode()) acceptedIn = undefined
    if (needsDecision) return false
    if (mode() === 'acceptEdits' || acceptedIn) return true
    return changes.every(({ path }) => isAllowedByRule(settings.current(), isFinishedWork ? 'Edit' : tool, path))
  }

  /** Once the turn is stopped nothing is written unasked, and the work is kept on a card. */
  async function place(
    proposal: Proposal,
    signal: AbortSignal | undefined,
    passedHooks: boolean,
  ): Promise<Review | ProposalOutcome> {
    if (proposals.isWaitingAlready(conversation, proposal)) return { kind: 'duplicate', isStaged: false }
    if (needsNoDecision(proposal) && !signal?.aborted) return proposals.applyAtOnce(conversation, proposal, signal)
    return proposals.putOnCard(conversation, proposal, passedHooks)
  }

  async function waitForDecision(open: Review, signal: AbortSignal): Promise<ProposalOutcome> {
    const modeOfCard = mode()
    const review = await state.untilSettled(open, signal)
    if (!review) return { kind: 'awaiting' }
    store.setTold(review.id, true)
    if (review.status === 'applied' && review.decision?.acceptsRestOfTurn) acceptedIn = modeOfCard
    return outcomeOf(review, store.files(review))
  }

  return {
    async propose(proposal, signal) {
      const passedHooks = !signal?.aborted
      const refusal =
        passedHooks && !proposal.skipsHooks ? await hooks.before(proposal.changes, proposal.bytes, signal) : undefined
      if (refusal) return { kind: 'failed', report: refusal }
      const placed = await state.inOrder(conversation, () => place(proposal, signal, passedHooks))
      if ('id' in placed) return signal ? waitForDecision(placed, signal) : { kind: 'awaiting' }
      if ('changes' in placed) newErrors.watch(conversation, placed.changes, proposal.encoding)
      return placed
    },
    confirmErrors: (signal) => newErrors.confirm(conversation, signal),
    untoldNotices() {
      const [decided, errors] = [store.untoldReviews(conversation), newErrors.untold(conversation)]
      const draft = state.draftOf(conversation)
      const feedback = draft ? store.feedbackOn(draft.id) : []
      return {
        texts: [
          ...decided.flatMap((review) => noticeOf(review) ?? []),
          ...feedback.map(({ text }) => text),
          ...errors.texts,
        ],
        markTold() {
          for (const { id } of decided) store.setTold(id, true)
          store.removeFeedback(feedback)
          errors.markTold()
        },
      }
    },
    stopHooks: () => decisions.stopHooks(conversation),
    endTurn() {
      acceptedIn = undefined
    },
  }
}
