import { randomUUID } from 'node:crypto'
import type { Activity, ConversationSummary } from '../../shared/conversation'
import type { EntrySummary } from '../../shared/timeline'
import type { CopyProgress } from '../drafts/types'
import type { ConversationReview } from '../review/types'
import type { Lock } from '../store/store'
import { UserError } from '../support/errors'
import { createReads, type Reads } from '../tools/reads/reads'
import { openOutbox, type Outbox } from './log/outbox'
import { readConversation, writeConversation, type ConversationState, type StoredConversation } from './log/state'
import { Transcript } from './log/transcript'
import { recentEntries } from '../agent/notices/changes'
import { MOST_NOTICE_ITEMS, NoticeItems } from './notice-items'
import type { Services } from './services'

const IDLE: Activity = { kind: 'idle' }

export function summaryOf(
  services: Services,
  { id, updatedAt, state }: StoredConversation,
  activity = IDLE,
): ConversationSummary {
  const { title = 'New conversation', mode, model, effort } = state
  const questions = services.permissions.open().filter(({ conversation }) => conversation === id)
  return {
    id,
    title,
    updatedAt,
    activity,
    waiting: services.reviews.waitingCount(id) + questions.length,
    mode,
    model,
    effort,
    usage: { ...state.usage, contextLimit: services.catalog.traitsOf(model).contextLimit },
    queued: openOutbox(services.store.db, id).queued(),
  }
}

/**
 * One conversation in this process. Only the process that owns it may change it. A process owns it while it works
 * on it or has a decision waiting in it, so the command line can take up a conversation that a window has finished.
 */
export class Conversation {
  readonly transcript: Transcript
  readonly outbox: Outbox
  readonly noticeItems: NoticeItems
  readonly review: ConversationReview
  readonly reads: Reads
  readonly #token = randomUUID()
  #activity = IDLE
  #lock: Lock | undefined
  #holders = 0

  constructor(
    readonly services: Services,
    readonly id: string,
  ) {
    const { store, publish, reviews, workspace, settings } = services
    this.transcript = new Transcript(store.db, id, workspace.root, publish)
    this.outbox = openOutbox(store.db, id)
    this.noticeItems = new NoticeItems(this.transcript, id)
    this.review = reviews.forConversation(id, () => this.state.mode)
    this.reads = createReads(settings)
    for (const entry of recentEntries(workspace, this.state.seenEntry ?? Infinity, MOST_NOTICE_ITEMS)) {
      this.noticeItems.announce(entry)
    }
  }

  get #stored(): StoredConversation {
    return readConversation(this.services.store.db, this.id)
  }

  get state(): ConversationState {
    return this.#stored.state
  }

  get activity(): Activity {
    return this.#activity
  }

  summary(): ConversationSummary {
    return summaryOf(this.services, this.#stored, this.#activity)
  }

  publishSummary(): void {
    this.services.publish({ type: 'conversation.changed', summary: this.summary() })
  }

  setActivity(activity: Activity): void {
    if (activity.kind === this.#activity.kind && activity.kind !== 'retrying' && activity.kind !== 'copying') return
    this.#activity = activity
    this.publishSummary()
  }

  readonly showCopying = ({ done, total }: CopyProgress): void =>
    this.setActivity(done < total ? { kind: 'copying', done, total } : { kind: 'working' })

  /** `isNews` moves the conversation to the top of the list. */
  update(change: Partial<ConversationState>, { isNews = false } = {}): void {
    const { updatedAt, state } = this.#stored
    const next = {
      id: this.id,
      updatedAt: isNews ? new Date().toISOString() : updatedAt,
      state: { ...state, ...change },
    }
    writeConversation(this.services.store.db, next)
  }

  /** Keeps words for the agent until the next request. */
  addNote(note: string): void {
    this.update({ notes: [...this.state.notes, note] })
  }

  say(tone: 'info' | 'error', text: string, retry?: { cause?: 'key' }): void {
    const id = randomUUID()
    if (retry) this.update({ retryItem: id })
    this.transcript.put({ kind: 'status', id, tone, text, canRetry: retry !== undefined, ...retry })
  }

  sawEntry(entry: EntrySummary): void {
    if (entry.conversation === this.id) return
    if (entry.id > (this.state.seenEntry ?? Infinity)) this.noticeItems.announce(entry)
  }

  /** Gives the function that ends this hold, or undefined while another process owns the conversation. */
  tryHold(): (() => void) | undefined {
    if (!this.#lock) {
      const { lastOwner } = this.state
      this.#lock = this.services.store.tryLock(`conversation-${this.id}`)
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
    if (this.#holders === 0 && this.#lock && this.services.reviews.waitingCount(this.id) === 0) this.release()
  }

  release(): void {
    this.#lock?.release()
    this.#lock = undefined
  }
}
