import type { Decision } from '../../shared/review'
import { UserError } from '../support/errors'
import { counted, paragraphs } from '../text/words'
import { StaleFileError } from '../workspace/errors'
import type { Workspace } from '../workspace/types'
import { contentsOf, isBlockedByConflict, keptChanges, listedFiles, obstacleOf } from './file-list'
import { isSameVersion, isWritten, type FileUnderReview } from './file/file-under-review'
import { holderOf } from './file/texts'
import type { NewErrors } from './new-errors'
import type { Card, Review, Verdict } from './records'
import { reportOf } from './report'
import type { ReviewState } from './review-state'
import { withShares } from './shares'
import { listOf } from './wording'
import type { ReviewWriter } from './writer'

const pathsOf = (files: FileUnderReview[]): string[] => files.map(({ proposed }) => proposed.path)

function labelOf(review: Review, cards: Card[], written: FileUnderReview[]): string {
  if (cards.length === 1) return review.cause.label
  return `Staged edits of ${written.length > 2 ? counted(written.length, 'file') : listOf(pathsOf(written))}`
}

/** Accept writes the kept state and computes nothing else. What is refused throws UserError, and writes nothing. */
export class Decisions {
  constructor(
    private readonly state: ReviewState,
    private readonly writer: ReviewWriter,
    private readonly newErrors: NewErrors,
    private readonly contents: Workspace['contents'],
  ) {}

  decide({ id, revision, verdict, reason, acceptRestOfTurn }: Decision): Promise<void> {
    return this.state.withOpen(id, async (stored) => {
      const review = { ...(await this.state.refresh(stored)), reason: reason ?? stored.reason }
      const files = this.state.store.files(review)
      if (review.revision !== revision) {
        if (review.saves === stored.saves) this.state.announceOutdated(review.conversation)
        const { conflict = 'Look at it again, then decide.' } = files.find(isBlockedByConflict) ?? {}
        throw new UserError(`This has changed since you saw it, so nothing was done. ${conflict}`)
      }
      if (verdict === 'accept' && listedFiles(files).some(isWritten))
        await this.#accept(review, files, acceptRestOfTurn)
      else await this.#reject(review, files)
    })
  }

  /** Brings a rejected change back, as it was marked. */
  reopen(id: string): Promise<void> {
    const { state } = this
    return state.inOrder(state.store.review(id).conversation, async () => {
      const review = state.store.review(id)
      if (review.status !== 'rejected') throw new UserError('Only a change that was rejected can be brought back.')
      const cards = state.store.cards('review', id)
      await this.contents.hold(holderOf(id), contentsOf(state.store.files(review), cards))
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
    const errors = newErrors.takeShown(review.conversation, keptChanges(files)).reports
    if (review.kind !== 'card') newErrors.drop(review.conversation, pathsOf(files))
    const decision = { ...verdict, isAltered: true, report: paragraphs(verdict.report, ...errors) }
    state.store.setTold(review.id, false)
    state.save({ ...review, status: 'rejected', decision })
  }

  async #accept(open: Review, files: FileUnderReview[], acceptsRestOfTurn?: boolean): Promise<void> {
    const { state, writer, newErrors } = this
    const obstacle = obstacleOf(files)
    if (obstacle)
      throw new UserError(`This cannot be accepted. ${files.find(isBlockedByConflict)?.conflict ?? obstacle}`)
    const changes = keptChanges(files)
    const cards = await withShares(state.store.cards('review', open.id), files, state.textsOf(open))
    const decision = { ...(await this.#verdictOf(open, files, cards, true)), acceptsRestOfTurn }
    await writer.assertWritable(changes, open.passedHooks && !open.rebased && !decision.isAltered)

    const cause = { ...open.cause, label: labelOf(open, cards, listedFiles(files).filter(isWritten)) }
    state.store.setTold(open.id, false)
    const review = state.store.save({ ...open, decision }, { cards })
    try {
      await writer.write({ ...review, cause }, changes)
    } catch (error) {
      return this.#failWrite(review, decision, error)
    }

    const hookFailure = await writer.runAfterHooks({ ...review, cause }, changes)
    const { reports, unchecked } = newErrors.takeShown(review.conversation, changes)
    // The errors of a staged edit were looked for when it was staged.
    if (review.kind === 'card') newErrors.watch(review.conversation, unchecked, files[0]?.encoding)
    else
      newErrors.drop(review.conversation, pathsOf(files.filter(({ kept, proposed }) => !isSameVersion(kept, proposed))))
    const report = paragraphs(decision.report, hookFailure, ...(review.kind === 'card' ? reports : []))
    state.save({ ...review, status: 'applied', decision: { ...decision, report } })
  }

  /** The review stays for another try, unless a call waits on it: that must not hang on a write that cannot succeed. */
  async #failWrite(review: Review, decision: Verdict, error: unknown): Promise<void> {
    if (error instanceof StaleFileError) {
      await this.state.refresh(review)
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
