import type { Decision } from '../../shared/review'
import type { Change } from '../history/file-state'
import { UserError } from '../support/errors'
import { counted, paragraphs } from '../text/words'
import { StaleFileError } from '../workspace/errors'
import { beginPart, endPart } from './draft/partial-apply'
import { contentsOf, isBlockedByConflict, keptChanges, listedFiles, obstacleOf, someFiles } from './file-list'
import { isSameContent, isWritten, type FileUnderReview } from './file/file-under-review'
import type { NewErrors } from './new-errors'
import type { Card, Review, Verdict } from './records'
import { reportOf } from './report'
import type { ReviewState } from './review-state'
import { withShares } from './shares'
import { listOf } from './wording'
import type { ReviewWriter } from './writer'

const pathsOf = (files: FileUnderReview[]): string[] => files.map(({ proposed }) => proposed.path)

function labelOf(review: Review, written: FileUnderReview[]): string {
  if (review.kind === 'card') return review.cause.label
  return `Draft of ${written.length > 2 ? counted(written.length, 'file') : listOf(pathsOf(written))}`
}

/** The hooks before a write have to see these bytes yet. */
function unseenByHooks(review: Review, files: FileUnderReview[], changes: Change[], isAltered: boolean): Change[] {
  if (!review.skipsHooks) return review.passedHooks && !review.rebased && !isAltered ? [] : changes
  const altered = files.filter(({ kept, proposed }) => !isSameContent(kept.state, proposed.state))
  const paths = new Set(altered.map(({ kept }) => kept.path))
  return changes.filter(({ path }) => paths.has(path))
}

/** Accept writes the kept state and computes nothing else. What is refused throws UserError, and writes nothing. */
export class Decisions {
  /** Of each conversation's latest Accept. */
  readonly #hookStops = new Map<string, AbortController>()

  constructor(
    private readonly state: ReviewState,
    private readonly writer: ReviewWriter,
    private readonly newErrors: NewErrors,
  ) {}

  /** Of a draft, `only` these files can be applied. The others stay in it, as do those in conflict. */
  decide({ id, revision, verdict, reason, acceptRestOfTurn }: Decision, only?: ReadonlySet<number>): Promise<void> {
    return this.state.withOpen(id, async (stored) => {
      const review = { ...(await this.state.asSeen(stored, revision)), reason: reason ?? stored.reason }
      const files = this.state.store.files(review)
      if (verdict === 'reject' || !listedFiles(files).some(isWritten)) return this.#reject(review, files)

      const chosen = someFiles(files, (file) => only?.has(file.id) ?? true)
      const obstacle = obstacleOf(chosen, review.kind)
      if (obstacle) {
        const conflict = review.kind === 'card' ? files.find(isBlockedByConflict)?.conflict : undefined
        throw new UserError(`This cannot be accepted. ${conflict ?? obstacle}`)
      }
      const applied = someFiles(chosen, (file) => !isBlockedByConflict(file))
      if (applied === files) return this.#accept(review, files, this.state.store.cards('review', id), acceptRestOfTurn)
      const { part, cards } = beginPart(this.state, review, applied)
      await this.#accept(part, applied, cards).finally(() => endPart(this.state, id))
    })
  }

  stopHooks(conversation: string): void {
    this.#hookStops.get(conversation)?.abort()
    this.#hookStops.delete(conversation)
  }

  /** Brings a rejected change back, as it was marked. */
  reopen(id: string): Promise<void> {
    const { state } = this
    return state.inOrder(state.store.review(id).conversation, async () => {
      const review = state.store.review(id)
      if (review.status !== 'rejected') throw new UserError('Only a change that was rejected can be brought back.')
      const cards = state.store.cards('review', id)
      await state.hold(review, contentsOf(state.store.files(review), cards))
      const newer = review.kind === 'draft' ? state.draftOf(review.conversation) : undefined
      if (newer && (state.store.files(newer).length > 0 || state.isInUse(newer.id))) {
        throw new UserError('This conversation has a newer draft. Apply or reject that one first.')
      }
      if (newer) state.save({ ...newer, status: 'cancelled-out' })
      state.store.setTold(id, true)
      const reopened = {
        ...review,
        status: 'open',
        reason: '',
        decision: undefined,
        revision: review.revision + 1,
      } as const
      await state.refresh(state.save(reopened, { cards }))
    })
  }

  async #verdictOf(review: Review, files: FileUnderReview[], cards: Card[], withChoices: boolean): Promise<Verdict> {
    const named = listOf(
      pathsOf(listedFiles(files).filter((file) => !withChoices || review.kind === 'card' || isWritten(file))),
    )
    const words = await reportOf(files, { reason: review.reason, withChoices }, this.state.textsOf(review))
    return { ...words, subject: review.kind === 'card' ? `${cards[0]?.tool} of ${named}` : named }
  }

  async #reject(review: Review, files: FileUnderReview[]): Promise<void> {
    const { state, newErrors } = this
    const verdict = await this.#verdictOf(review, files, state.store.cards('review', review.id), false)
    const errors = newErrors.rejected(review.conversation, keptChanges(files))
    const decision = { ...verdict, isAltered: true, report: paragraphs(verdict.report, ...errors) }
    state.store.setTold(review.id, false)
    state.save({ ...review, status: 'rejected', decision })
  }

  async #accept(open: Review, files: FileUnderReview[], ownCards: Card[], acceptsRestOfTurn?: boolean): Promise<void> {
    const { state, writer, newErrors } = this
    const hookStop = new AbortController()
    this.#hookStops.set(open.conversation, hookStop)
    const changes = keptChanges(files)
    const cards = await withShares(ownCards, files, state.textsOf(open))
    const decision = { ...(await this.#verdictOf(open, files, cards, true)), acceptsRestOfTurn }
    await writer.assertWritable(changes, unseenByHooks(open, files, changes, decision.isAltered), hookStop.signal)

    const cause = { ...open.cause, label: labelOf(open, listedFiles(files).filter(isWritten)) }
    state.store.setTold(open.id, false)
    const review = state.store.save({ ...open, decision }, { cards })
    try {
      await writer.write({ ...review, cause }, changes)
    } catch (error) {
      for (const card of ownCards) state.store.saveCard(card)
      return this.#failWrite(review, decision, error)
    }

    const hookFailure = await writer.runAfterHooks({ ...review, cause }, changes, hookStop.signal)
    // The errors of a draft were looked for as it was made.
    if (review.kind === 'card') newErrors.watch(review.conversation, changes, files[0]?.encoding)
    const report = paragraphs(decision.report, hookFailure)
    state.save({ ...review, status: 'applied', decision: { ...decision, report } })
  }

  /** The review stays for another try, unless a call waits on it: that must not hang on a write that cannot succeed. */
  async #failWrite(review: Review, decision: Verdict, error: unknown): Promise<void> {
    if (error instanceof StaleFileError) {
      if (review.status === 'open') await this.state.refresh(review)
      throw new UserError(`${error.message} Look at it again, then decide.`)
    }
    if (!(error instanceof UserError) || review.kind !== 'card' || !this.state.isAwaited(review.id)) throw error
    this.state.save({
      ...review,
      status: 'failed',
      decision: { ...decision, report: error.message, remark: error.message },
    })
  }
}
