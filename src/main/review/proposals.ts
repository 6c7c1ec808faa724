// The three ways in which a proposal can go: written at once, onto a card of its own, or into the batch.
import { randomUUID } from 'node:crypto'
import { hashesIn, signatureOf, type Change, type FileState } from '../history/file-state'
import { UserError } from '../support/errors'
import { hashSync } from '../support/hash'
import { StaleFileError } from '../workspace/errors'
import type { Workspace } from '../workspace/types'
import { statesOf } from './file-list'
import { changesOfFiles, filesOfChanges, type FileUnderReview } from './file/file-under-review'
import { holderOf } from './file/texts'
import { expectedStates, fitFiles, layOver } from './fit'
import type { Card, Review } from './records'
import type { ReviewState } from './review-state'
import type { Proposal, ProposalOutcome } from './types'
import type { ReviewWriter } from './writer'

const READ_AGAIN = 'Read the file again, then redo the edit.'

export function newReview(conversation: string, kind: Review['kind'], cause: Review['cause']): Review {
  const counters = { saves: 0, revision: 0, nextFile: 1 }
  return {
    id: randomUUID(),
    conversation,
    kind,
    cause,
    status: 'open',
    reason: '',
    rebased: false,
    passedHooks: true,
    ...counters,
  }
}

function cardOf({ callId, tool, cause, changes, encoding }: Proposal, review: Review, files: number[]): Card {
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
    private readonly workspace: Pick<Workspace, 'contents' | 'changedOnDisk'>,
  ) {}

  batchOf(conversation: string): Review | undefined {
    return this.state.store.openReviews(conversation).findLast(({ kind }) => kind === 'batch')
  }

  stagedIn(batch: Review | undefined): Map<string, FileState> {
    return statesOf(batch ? changesOfFiles(this.state.store.files(batch), 'proposed') : [])
  }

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
  async applyAtOnce(conversation: string, proposal: Proposal): Promise<ProposalOutcome> {
    const { state, writer } = this
    const { changes, bytes, cause, encoding } = proposal
    const unwritten: Review = { ...newReview(conversation, 'card', cause), status: 'failed' }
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
      return {
        kind: 'failed',
        report: error instanceof StaleFileError ? `${error.message} ${READ_AGAIN}` : error.message,
      }
    }
    state.announceCards({ ...review, status: 'applied' }, [card])
    return { kind: 'applied', changes, altered: false, report: (await writer.runAfterHooks(review, changes)) ?? '' }
  }

  /** Gives the card's review, or the outcome when no card is made. */
  async putOnCard(conversation: string, proposal: Proposal, passedHooks: boolean): Promise<Review | ProposalOutcome> {
    const review = { ...newReview(conversation, 'card', proposal.cause), passedHooks }
    const proposed = await this.#heldFilesOf(review, proposal)
    const files = await this.state.fitted(review, proposed)
    const conflict = files.find((file) => file.conflict)?.conflict
    if (conflict && !proposal.needsDecision) return this.#refuse(review, conflict)
    const rebased = files.some(({ base }, index) => base !== proposed[index]?.base)
    return this.state.revise({ ...review, rebased }, files, [
      cardOf(
        proposal,
        review,
        files.map(({ id }) => id),
      ),
    ])
  }

  async stage(conversation: string, proposal: Proposal, passedHooks: boolean): Promise<ProposalOutcome> {
    const { state, workspace } = this
    const { tool, input, cause } = proposal
    const batch = this.batchOf(conversation) ?? newReview(conversation, 'batch', cause)
    const [files, staged, texts] = [state.store.files(batch), this.stagedIn(batch), state.textsOf(batch)]
    const lastCall = input === undefined ? undefined : hashSync(JSON.stringify([tool, input]))
    if (lastCall && files.some((file) => file.lastCall === lastCall)) return { kind: 'duplicate', isStaged: true }

    const proposed = (await this.#heldFilesOf(batch, proposal)).map((file) => ({ ...file, lastCall }))
    const expected = expectedStates(proposed)
    const onDisk = new Map([...expected].filter(([path]) => !staged.has(path)))
    const present = new Map([...expected, ...(await workspace.changedOnDisk(onDisk, holderOf(batch.id))), ...staged])
    const incoming = await fitFiles(proposed, present, texts)
    const conflict = incoming.find((file) => file.conflict)?.conflict
    if (conflict) return this.#refuse(batch, conflict)

    const changes = changesOfFiles(incoming, 'proposed')
    const laid = await layOver(files, incoming, texts)
    const idOf = new Map(incoming.map(({ proposed: { path } }, index) => [path, laid.ids[index] ?? 0]))
    const card = cardOf(
      { ...proposal, changes },
      batch,
      filesOfChanges(changes).map(({ proposed: { path } }) => idOf.get(path) ?? 0),
    )
    const grown = {
      ...batch,
      cause,
      nextFile: batch.nextFile + incoming.length,
      passedHooks: batch.passedHooks && passedHooks,
    }
    await state.revise(grown, laid.files, [card])
    return { kind: 'staged', changes, altered: false, report: '' }
  }

  async #heldFilesOf(review: Review, { changes, bytes, encoding }: Proposal): Promise<FileUnderReview[]> {
    const hashes = hashesIn(changes.flatMap(({ before, after }) => [before, after]))
    await this.workspace.contents.hold(holderOf(review.id), hashes, bytes)
    return filesOfChanges(changes, review.nextFile, encoding)
  }

  #refuse(review: Review, conflict: string): ProposalOutcome {
    if (review.saves === 0) this.workspace.contents.release(holderOf(review.id))
    return { kind: 'failed', report: `${conflict} ${READ_AGAIN}` }
  }
}
