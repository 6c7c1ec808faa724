import { EventEmitter, once } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import type { Publish } from '../../shared/contract'
import type { ProposalSummary } from '../../shared/review'
import type { ContentBytes } from '../history/file-content'
import { isSameState } from '../history/file-state'
import type { Lock, Store } from '../store/store'
import { UserError } from '../support/errors'
import type { ContentHash } from '../support/hash'
import { Listeners } from '../support/listeners'
import { createYielder } from '../support/yielding'
import type { Differ } from '../text/diff/differ'
import type { Workspace } from '../workspace/types'
import { isBlockedByConflict, isStillUnderReview, listedFiles } from './file-list'
import { withDerived } from './file/derive'
import { markOf, rowOf, type FileUnderReview } from './file/file-under-review'
import { holderOf, textsOf, type ReviewTexts } from './file/texts'
import { expectedStates, fitFiles } from './fit'
import type { Card, Review } from './records'
import type { ReviewParts, ReviewStore } from './store'
import { summariesOfCards, summaryOfReview } from './summaries'

const STATUS_WORDS = { applied: 'applied', rejected: 'rejected', failed: 'not written', 'cancelled-out': 'taken back' }

/** What a decision rests on. Comments and ticks are not part of it. */
const marksOf = (file: FileUnderReview | undefined): string =>
  JSON.stringify([file?.derived?.version, file?.conflict, file?.needsAnotherLook])

/** Every change to a review goes through here, and is stored, numbered and told to every window. */
export class ReviewState {
  /** Tells which conversation's reviews have changed. */
  readonly changes = new Listeners<string>()
  /** The drafts that an agent of this process is at work in. */
  readonly workingIn = new Set<string>()
  /** The drafts whose folders this process has open. */
  readonly openHere = new Set<string>()
  readonly #turns = new Map<string, LimitFunction>()
  readonly #awaited = new Set<string>()
  /** Emits a review's id when it has changed or gone, and at closing. */
  readonly #wakeUps = new EventEmitter().setMaxListeners(0)
  #isClosed = false

  constructor(
    readonly store: ReviewStore,
    private readonly workspace: Pick<Workspace, 'contents' | 'changedOnDisk' | 'timeline'>,
    private readonly locks: Pick<Store, 'tryLock'>,
    private readonly differ: Differ,
    private readonly publish: Publish,
  ) {}

  /** Whatever changes a conversation's reviews runs here, one thing at a time. */
  inOrder<Result>(conversation: string, work: () => Promise<Result> | Result): Promise<Result> {
    const limit = this.#turns.get(conversation) ?? pLimit(1)
    this.#turns.set(conversation, limit)
    return limit(work)
  }

  /** Undefined when the signal, the closing of the project or the removal of the review comes first. */
  async untilSettled({ id, conversation }: Review, signal: AbortSignal): Promise<Review | undefined> {
    const over = new AbortController()
    const listening = AbortSignal.any([signal, over.signal])
    this.#awaited.add(id)
    try {
      for (;;) {
        const wakeUp = Promise.allSettled([once(this.#wakeUps, id, { signal: listening })])
        const review = await this.inOrder(conversation, () => this.store.find(id))
        if (review?.status !== 'open') return review
        if (signal.aborted || this.#isClosed) return undefined
        await wakeUp
      }
    } finally {
      this.#awaited.delete(id)
      over.abort()
    }
  }

  isAwaited(id: string): boolean {
    return this.#awaited.has(id)
  }

  remove(review: Review): void {
    this.store.remove(review.id)
    this.workspace.contents.release(holderOf(review.id))
    this.#wakeUps.emit(review.id)
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const id of this.#awaited) this.#wakeUps.emit(id)
    await setImmediate()
    await Promise.all([...this.#turns.values()].map((limit) => limit(() => undefined)))
  }

  /** Runs `work` in order, on the review as it is by then. Throws UserError unless that is open. */
  async withOpen<Result>(id: string, work: (review: Review) => Promise<Result> | Result): Promise<Result> {
    return this.inOrder(this.store.review(id).conversation, () => {
      const review = this.store.review(id)
      if (review.status === 'open') return work(review)
      // Another process may have settled it, and then the window has not heard.
      this.announceOutdated(review.conversation)
      throw new UserError(`This change is already settled: it was ${STATUS_WORDS[review.status]}.`)
    })
  }

  draftOf(conversation: string): Review | undefined {
    return this.store.openReviews(conversation).findLast(({ kind }) => kind === 'draft')
  }

  /** Held for as long as the draft's folder is open. */
  lockDraft(id: string): Lock | undefined {
    return this.locks.tryLock(`draft-${id}`)
  }

  /** Its folder is open, here or in another process, and has to change whenever its files do. */
  isInUse(id: string): boolean {
    const lock = this.workingIn.has(id) ? undefined : this.lockDraft(id)
    lock?.release()
    return !lock
  }

  /** Keeps contents in history until the review is settled. */
  async hold({ id }: Review, hashes: ContentHash[], bytes?: ContentBytes): Promise<void> {
    await this.workspace.contents.hold(holderOf(id), hashes, bytes)
  }

  textsOf({ id }: Pick<Review, 'id'>): ReviewTexts {
    return textsOf(id, this.workspace.contents, this.differ)
  }

  cardsOf(conversation: string): ProposalSummary[] {
    const { store } = this
    return summariesOfCards(
      store.cards('conversation', conversation),
      store.reviewsOf(conversation),
      this.workspace.timeline,
    )
  }

  /** Saves an open review with these files. Comments follow their lines, unless they come with the files. */
  async revise(
    review: Review,
    files: FileUnderReview[],
    cards: Card[] = [],
    { movesComments = true } = {},
  ): Promise<Review> {
    const old = new Map(this.store.files(review).map((file) => [file.id, file]))
    const [texts, yieldIfDue] = [this.textsOf(review), createYielder()]
    const next: FileUnderReview[] = []
    let isRevised = false
    for (const file of files.filter((each) => review.kind === 'card' || isStillUnderReview(each))) {
      const earlier = old.get(file.id)
      const derived =
        file === earlier && file.derived ? file : await withDerived(file, movesComments ? earlier : undefined, texts)
      isRevised ||= file !== earlier && marksOf(earlier) !== marksOf(derived)
      next.push(derived)
      await yieldIfDue()
    }
    const revision = review.revision + Number(isRevised || next.length !== old.size)
    const parts = { files: next, cards: next.length > 0 ? cards : this.#spentCards(review, cards) }
    const saved = this.#store({ ...review, revision }, parts)
    await yieldIfDue()
    this.#announce(saved, [...old.values()], parts)
    return saved
  }

  #spentCards(review: Review, added: Card[]): Card[] {
    const all = new Map([...this.store.cards('review', review.id), ...added].map((card) => [card.id, card]))
    return [...all.values()].map((card) => ({ ...card, share: card.share ?? 'cancelled-out' }))
  }

  /** The files as they stand on the project now. With `paths`, only those are looked at. */
  async fitted(review: Review, files: FileUnderReview[], paths?: ReadonlySet<string>): Promise<FileUnderReview[]> {
    const all = expectedStates(files)
    const looked = files.filter(({ base, proposed }) => !paths || paths.has(base.path) || paths.has(proposed.path))
    const expected = new Map([...expectedStates(looked).keys()].map((path) => [path, all.get(path) ?? null]))
    const present = new Map([...expected, ...(await this.workspace.changedOnDisk(expected, holderOf(review.id)))])
    const fitted = await fitFiles(files, present, this.textsOf(review))
    if (review.kind !== 'card') return fitted
    // A card has a call to answer, so it does not slip away unseen.
    return fitted.map((file, index) => {
      const earlier = files[index]
      if (!earlier || markOf(file) !== 'unchanged' || markOf(earlier) === 'unchanged') return file
      return earlier.conflict
        ? earlier
        : { ...earlier, conflict: `${earlier.proposed.path} already holds this change.` }
    })
  }

  /** Fits the conversation's open reviews to the project. */
  refreshAll(conversation: string, paths?: ReadonlySet<string>): Promise<void> {
    return this.inOrder(conversation, async () => {
      for (const review of this.store.openReviews(conversation)) await this.refresh(review, paths)
    })
  }

  /**
   * As `refit`, but a draft that is in use is left to whoever has its folder. While only a terminal or a server holds
   * it, it takes what leaves that folder right, such as a conflict.
   */
  async refresh(review: Review, paths?: ReadonlySet<string>): Promise<Review> {
    const { id, kind } = review
    if (kind === 'card' || (kind === 'draft' && !this.isInUse(id))) return this.refit(review, paths)
    const isHeldByProgram = kind === 'draft' && this.openHere.has(id) && !this.workingIn.has(id)
    return isHeldByProgram ? this.refit(review, paths, { keepsProposed: true }) : review
  }

  /** The review, refreshed. Throws UserError unless that is the revision that the person saw. */
  async asSeen(stored: Review, revision: number): Promise<Review> {
    const review = await this.refresh(stored)
    if (review.revision === revision) return review
    if (review.saves === stored.saves) this.announceOutdated(review.conversation)
    const { conflict = 'Look at it again, then decide.' } = this.store.files(review).find(isBlockedByConflict) ?? {}
    throw new UserError(`This has changed since you saw it, so nothing was done. ${conflict}`)
  }

  /** Fits an open review to the project, and saves it if that changed anything. */
  async refit(review: Review, paths?: ReadonlySet<string>, { keepsProposed = false } = {}): Promise<Review> {
    const files = this.store.files(review)
    const fitted = (await this.fitted(review, files, paths)).map((file, index) => {
      const earlier = files[index] ?? file
      return keepsProposed && !isSameState(file.proposed.state, earlier.proposed.state) ? earlier : file
    })
    if (fitted.every((file, index) => file === files[index] && file.derived)) return review
    const hasMoved = fitted.some(({ base }, index) => !isSameState(base.state, files[index]?.base.state ?? null))
    return this.revise({ ...review, rebased: review.rebased || hasMoved }, fitted)
  }

  /** Stores it as it is given, and tells of it. Once settled, it holds no contents. */
  save(review: Review, parts: ReviewParts = {}): Review {
    const oldFiles = this.store.files(review)
    const saved = this.#store(review, parts)
    this.#announce(saved, oldFiles, parts)
    return saved
  }

  #store(review: Review, parts: ReviewParts): Review {
    const saved = this.store.save(review, parts)
    if (saved.status !== 'open') this.workspace.contents.release(holderOf(saved.id))
    return saved
  }

  #announce(saved: Review, oldFiles: FileUnderReview[], parts: ReviewParts): void {
    if (saved.kind === 'sub-draft') return
    const { store } = this
    const files = parts.files ?? oldFiles
    const [before, after] = [new Set(listedFiles(oldFiles)), listedFiles(files)]
    const ids = new Set(after.map(({ id }) => id))
    this.publish({
      type: 'review.changed',
      review: summaryOfReview(saved, files),
      files: after.filter((file) => !before.has(file)).map(rowOf),
      removed: [...before].flatMap(({ id }) => (ids.has(id) ? [] : [id])),
    })
    this.announceCards(saved, saved.status === 'open' ? (parts.cards ?? []) : store.cards('review', saved.id))
    this.changes.emit(saved.conversation)
    this.#wakeUps.emit(saved.id)
  }

  announceCards(review: Review, cards: Card[]): void {
    for (const proposal of summariesOfCards(cards, [review], this.workspace.timeline)) {
      this.publish({ type: 'review.proposal', proposal })
    }
  }

  /** Its runs have changed, or whether an agent works in it. */
  announceDraft(id: string): void {
    this.publish({ type: 'draft.changed', id })
  }

  announceOutdated(conversation: string): void {
    this.publish({ type: 'review.outdated', conversation })
    this.changes.emit(conversation)
  }
}
