// The two ways in which a change to the project can go: written at once, or onto a card of its own.
import { randomBytes, randomUUID } from 'node:crypto'
import { hashesIn, signatureOf, type Change } from '../history/file-state'
import { UserError } from '../support/errors'
import { StaleFileError } from '../workspace/errors'
import type { Workspace } from '../workspace/types'
import { changesOfFiles, filesOfChanges } from './file/file-under-review'
import { holderOf } from './file/texts'
import type { Card, Review } from './records'
import type { ReviewState } from './review-state'
import type { Proposal, ProposalOutcome } from './types'
import type { ReviewWriter } from './writer'

const READ_AGAIN = 'Read the file again, then redo the edit.'

/** Short, since the person types it. */
export const newDraftId = (): string => randomBytes(4).toString('hex')

export function newReview(conversation: string, kind: Review['kind'], cause: Review['cause']): Review {
  const counters = { saves: 0, revision: 0, nextFile: 1 }
  return {
    id: kind === 'card' ? randomUUID() : newDraftId(),
    conversation,
    kind,
    cause,
    status: 'open',
    reason: '',
    rebased: false,
    passedHooks: true,
    skipsHooks: kind !== 'card',
    ...counters,
  }
}

export function cardOf({ callId, tool, cause, changes, encoding }: Proposal, review: Review, files: number[]): Card {
  const { conversation, id } = review
  return { id: randomUUID(), conversation, review: id, callId, tool, label: cause.label, changes, files, encoding }
}

const effectOf = (changes: Change[]): string =>
  JSON.stringify(changes.map(({ path, after }) => `${path}\0${signatureOf(after)}`).sort())

/** All of it runs in the conversation's order. */
export class Proposals {
  constructor(
    private readonly state: ReviewState,
    private readonly writer: ReviewWriter,
    private readonly workspace: Pick<Workspace, 'contents'>,
  ) {}

  /** A card that waits would leave the same files. */
  isWaitingAlready(conversation: string, { changes }: Proposal): boolean {
    const { store } = this.state
    return store.openReviews(conversation).some((review) => {
      const files = review.kind === 'card' ? store.files(review) : []
      return (
        files.every(({ conflict }) => !conflict) && effectOf(changesOfFiles(files, 'proposed')) === effectOf(changes)
      )
    })
  }

  /** History stores the contents as part of the write. Until the entry is there, the card says that nothing was written. */
  async applyAtOnce(conversation: string, proposal: Proposal, signal?: AbortSignal): Promise<Review | ProposalOutcome> {
    const { state, writer } = this
    const { changes, bytes, cause, encoding, skipsHooks } = proposal
    const unwritten: Review = { ...newReview(conversation, 'card', cause), skipsHooks, status: 'failed' }
    const files = filesOfChanges(changes, 1, encoding)
    const card = cardOf(
      proposal,
      unwritten,
      files.map(({ id }) => id),
    )
    const review = state.store.save(unwritten, { files, cards: [card] })
    try {
      await writer.write(review, changes, bytes)
    } catch (error) {
      state.store.remove(review.id)
      if (!(error instanceof UserError)) throw error
      if (proposal.isFinishedWork) return this.putOnCard(conversation, proposal, true)
      return {
        kind: 'failed',
        report: error instanceof StaleFileError ? `${error.message} ${READ_AGAIN}` : error.message,
      }
    }
    state.announceCards({ ...review, status: 'applied' }, [card])
    const report = (await writer.runAfterHooks(review, changes, signal)) ?? ''
    return { kind: 'applied', changes, altered: false, report }
  }

  /** Gives the card's review, or the outcome when no card is made. */
  async putOnCard(conversation: string, proposal: Proposal, passedHooks: boolean): Promise<Review | ProposalOutcome> {
    const { changes, bytes, cause, encoding, skipsHooks, needsDecision, isFinishedWork } = proposal
    const review = { ...newReview(conversation, 'card', cause), passedHooks, skipsHooks }
    await this.state.hold(review, hashesIn(changes.flatMap(({ before, after }) => [before, after])), bytes)
    const proposed = filesOfChanges(changes, 1, encoding)
    const files = await this.state.fitted(review, proposed)
    const conflict = files.find((file) => file.conflict)?.conflict
    if (conflict && !needsDecision && !isFinishedWork) {
      this.workspace.contents.release(holderOf(review.id))
      return { kind: 'failed', report: `${conflict} ${READ_AGAIN}` }
    }
    const rebased = files.some(({ base }, index) => base !== proposed[index]?.base)
    const ids = files.map(({ id }) => id)
    return this.state.revise({ ...review, rebased }, files, [cardOf(proposal, review, ids)])
  }
}
