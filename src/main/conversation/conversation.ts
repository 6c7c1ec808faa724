import { randomUUID } from 'node:crypto'
import type { Publish } from '../../shared/contract'
import type { Activity, ConversationSummary, Item } from '../../shared/conversation'
import type { EntrySummary } from '../../shared/timeline'
import type { MessageLog } from '../agent/message-log'
import { recentEntries } from '../agent/notices/changes'
import type { CopyProgress } from '../drafts/types'
import type { Reviews } from '../review/reviews'
import type { ConversationReview } from '../review/types'
import type { Lock, Store } from '../store/store'
import { UserError } from '../support/errors'
import type { Reads } from '../tools/reads/reads'
import type { Workspace } from '../workspace/types'
import { openOutbox, type Outbox, type UnsentPrompt } from './log/outbox'
import { readConversation, writeConversation, type ConversationState, type StoredConversation } from './log/state'
import { loadLog, logEnd } from './log/stored-log'
import { Transcript } from './log/transcript'
import { MOST_NOTICE_ITEMS, NoticeItems } from './notice-items'
import { IDLE, type Summaries } from './summaries'

/**
 * One conversation in this process. Only the process that owns it may change it. A process owns it while it works
 * on it or has a decision waiting in it, so the command line can take up a conversation that a window has finished.
 */
export class Conversation {
  readonly transcript: Transcript
  readonly outbox: Outbox
  readonly noticeItems: NoticeItems
  readonly review: ConversationReview
  readonly silentRequests = new Set<AbortController>()
  readonly #token = randomUUID()
  #activity = IDLE
  #lock: Lock | undefined
  #holders = 0

  constructor(
    readonly id: string,
    readonly reads: Reads,
    private readonly store: Store,
    private readonly workspace: Workspace,
    private readonly reviews: Reviews,
    private readonly summaries: Summaries,
    publish: Publish,
  ) {
    this.transcript = new Transcript(store.db, id, workspace.root, publish)
    this.outbox = openOutbox(store.db, id)
    this.noticeItems = new NoticeItems(this.transcript, id)
    this.review = reviews.forConversation(id, () => this.state.mode)
    for (const entry of recentEntries(workspace, this.state.seenEntry ?? Infinity, MOST_NOTICE_ITEMS)) {
      this.noticeItems.announce(entry)
    }
  }

  get #stored(): StoredConversation {
    return readConversation(this.store.db, this.id)
  }

  get state(): ConversationState {
    return this.#stored.state
  }

  get activity(): Activity {
    return this.#activity
  }

  get isOwned(): boolean {
    return this.#lock !== undefined
  }

  summary(): ConversationSummary {
    return this.summaries.of(this.#stored, this.#activity)
  }

  publishSummary(): void {
    this.summaries.publish(this.#stored, this.#activity)
  }

  setActivity(activity: Activity): void {
    if (activity.kind === this.#activity.kind && activity.kind !== 'retrying' && activity.kind !== 'copying') return
    this.#activity = activity
    this.publishSummary()
  }

  /** Trouble with the model, which may be asked meanwhile, is the more urgent news. */
  readonly showCopying = ({ done, total }: CopyProgress): void => {
    if (this.#activity.kind === 'retrying' || this.#activity.kind === 'silent') return
    this.setActivity(done < total ? { kind: 'copying', done, total } : { kind: 'working' })
  }

  /** `isNews` moves the conversation to the top of the list. */
  update(change: Partial<ConversationState>, { isNews = false } = {}): void {
    const { updatedAt, state } = this.#stored
    const next = {
      id: this.id,
      updatedAt: isNews ? new Date().toISOString() : updatedAt,
      state: { ...state, ...change },
    }
    writeConversation(this.store.db, next)
  }

  /** Keeps words for the agent until the next request. */
  addNote(note: string): void {
    this.update({ notes: [...this.state.notes, note] })
  }

  say(tone: 'info' | 'error', text: string, retry?: Pick<Extract<Item, { kind: 'status' }>, 'cause'>): void {
    const id = randomUUID()
    if (retry) this.update({ retryItem: id })
    this.transcript.put({ kind: 'status', id, tone, text, canRetry: retry !== undefined, ...retry })
  }

  loadLog(): Promise<MessageLog> {
    return loadLog(this.store.db, this.id)
  }

  get isLogEmpty(): boolean {
    return logEnd(this.store.db, this.id) === 0
  }

  /** Notes where the log, the timeline and the draft stand, for going back to this message. */
  setAnchor(item: string): void {
    this.transcript.setAnchor(item, { log: logEnd(this.store.db, this.id), entry: this.workspace.latestEntryId() })
    this.reviews.drafting.checkpoints.save(this.id, item)
  }

  /** Moves a prompt from the queue into the conversation. */
  showPrompt({ id, text, images }: UnsentPrompt): void {
    this.store.db.transaction(() => {
      this.noticeItems.settle()
      this.transcript.put({ kind: 'user', id, time: new Date().toISOString(), text, images })
      this.outbox.markShown(id)
      this.setAnchor(id)
    })
  }

  /** What is on the timeline before its first turn is no news to the agent. */
  startFollowingTimeline(): void {
    if (this.state.seenEntry === undefined) this.update({ seenEntry: this.workspace.latestEntryId() })
  }

  sawEntry(entry: EntrySummary): void {
    if (entry.conversation === this.id) return
    if (entry.id > (this.state.seenEntry ?? Infinity)) this.noticeItems.announce(entry)
  }

  /** Gives the function that ends this hold, or undefined while another process owns the conversation. */
  tryHold(): (() => void) | undefined {
    if (!this.#lock) {
      const { lastOwner } = this.state
      this.#lock = this.store.tryLock(`conversation-${this.id}`)
      if (!this.#lock) return undefined
      if (lastOwner !== this.#token) this.reads.clear()
      this.update({ lastOwner: this.#token })
    }
    this.#holders++
    return () => {
      this.#holders--
      this.releaseIfSettled()
    }
  }

  hold(): () => void {
    const release = this.tryHold()
    if (release) return release
    throw new UserError(
      'Another Stet window or command is working in this conversation. Finish there, or start a new one.',
    )
  }

  releaseIfSettled(): void {
    if (this.#holders === 0 && this.#lock && this.reviews.waitingCount(this.id) === 0) this.release()
  }

  release(): void {
    this.#lock?.release()
    this.#lock = undefined
  }
}
