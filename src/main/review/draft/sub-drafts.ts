// A sub-agent's own draft rests on what its parent sees, and is handed back as one change.
import type { UpdateOptions } from '../../drafts/types'
import type { Change } from '../../history/file-state'
import type { Cause } from '../../workspace/types'
import { proposedStates } from '../file-list'
import { alwaysNeedsDecision } from '../file-rules'
import { changesOfFiles } from '../file/file-under-review'
import { newReview } from '../proposals'
import type { Review } from '../records'
import type { ReviewState } from '../review-state'
import type { ConversationReview, ProposalOutcome } from '../types'
import type { WorkFolder } from '../work-folder'
import type { DraftTurns } from './draft-turns'
import type { OpenDrafts } from './open-drafts'
import { stage } from './staging'

export interface HandedBack {
  /** Unset when it changed nothing. */
  outcome?: ProposalOutcome
  /** Changes that did not fit the parent's draft. They wait on a card of their own. */
  leftOut: Change[]
}

export class SubDrafts {
  constructor(
    private readonly state: ReviewState,
    private readonly turns: DraftTurns,
    private readonly opened: OpenDrafts,
  ) {}

  async enter(
    call: { conversation: string; callId: string; cause: Cause; parent?: string },
    options: UpdateOptions,
  ): Promise<WorkFolder & { draft: string }> {
    const { conversation, callId, cause, parent } = call
    const review = this.state.store.save({
      ...newReview(conversation, 'sub-draft', cause),
      handsBackTo: { callId, draft: parent },
    })
    try {
      return {
        ...(await this.turns.enter(review.id, { ...options, beneath: this.#statesOf(parent) })),
        draft: review.id,
      }
    } catch (error) {
      this.state.remove(review)
      throw error
    }
  }

  /** Call it once the folder has been left. Work that is not finished waits for the person in every mode. */
  async handBack(
    id: string,
    review: ConversationReview,
    { isFinished, signal }: { isFinished: boolean; signal?: AbortSignal },
  ): Promise<HandedBack> {
    const { state } = this
    await this.opened.peek(id)?.collect()
    const own = state.store.review(id)
    const { callId = '', draft } = own.handsBackTo ?? {}
    const changes = changesOfFiles(state.store.files(own), 'proposed')
    const work = { callId, tool: 'Agent', cause: own.cause, isFinishedWork: true, skipsHooks: true }
    const parent = draft !== undefined && state.store.find(draft)?.status === 'open' ? draft : undefined
    const isHandedBack = state.store.cards('conversation', own.conversation).some((card) => card.callId === callId)

    let handedBack: HandedBack = { leftOut: [] }
    if (changes.length > 0 && !isHandedBack && parent !== undefined) {
      const change = { ...work, changes }
      const staged = await (this.opened.peek(parent)?.merge(change) ??
        state.withOpen(parent, (target) => stage(state, target, change, { leaveConflicts: true })))
      if (staged.leftOut.length > 0) await review.propose({ ...work, changes: staged.leftOut, needsDecision: true })
      handedBack = {
        outcome: { kind: 'staged', changes: staged.changes, altered: false, report: '' },
        leftOut: staged.leftOut,
      }
    } else if (changes.length > 0 && !isHandedBack) {
      const needsDecision = !isFinished || changes.some(({ path }) => alwaysNeedsDecision(path))
      handedBack.outcome = await review.propose({ ...work, changes, needsDecision }, signal)
    }
    state.remove(own)
    await this.opened.end(id)
    return handedBack
  }

  /** After a crash: hands back what the conversation's sub-agents had done. */
  async rescue(conversation: string, review: ConversationReview): Promise<void> {
    for (const left of this.state.store.openReviews(conversation).filter(({ kind }) => kind === 'sub-draft')) {
      await this.opened.collectLeft(left.id, this.#statesOf(left.handsBackTo?.draft))
      await this.handBack(left.id, review, { isFinished: false })
    }
  }

  #statesOf(draft: string | undefined): ReturnType<typeof proposedStates> {
    const review: Review | undefined = draft === undefined ? undefined : this.state.store.find(draft)
    return proposedStates(review?.status === 'open' ? this.state.store.files(review) : [])
  }
}
