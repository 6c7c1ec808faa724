import type { Item } from '../../shared/conversation'
import type { EntrySummary } from '../../shared/timeline'
import type { TranscriptWriter } from '../agent/loop/agent'

/** Between two requests an editor may save hundreds of times. The timeline has them all. */
export const MOST_NOTICE_ITEMS = 10
const FILES_SHOWN = 20

function itemOf(entry: EntrySummary, delivered: boolean): Item {
  const shortened = { ...entry, files: entry.files.slice(0, FILES_SHOWN) }
  return { kind: 'notice', id: `notice-${entry.id}`, entry: shortened, delivered }
}

/** Shows the person the changes by other hands that the agent will hear of, and then that it has. */
export class NoticeItems {
  readonly #view: TranscriptWriter
  readonly #conversation: string
  readonly #undelivered = new Map<number, EntrySummary>()
  readonly #onCards = new Set<number>()

  constructor(view: TranscriptWriter, conversation: string) {
    this.#view = view
    this.#conversation = conversation
  }

  /** They are shown unstored, so only the process that owns the conversation ever stores one. */
  announce(entry: EntrySummary): void {
    if (entry.conversation === this.#conversation || this.#undelivered.has(entry.id)) return
    this.#withdraw([...this.#undelivered.values()].filter(({ id }) => id >= (entry.firstId ?? Infinity)))
    this.#undelivered.set(entry.id, entry)
    this.#view.showUnstored(itemOf(entry, false))
    const oldest = [...this.#undelivered.values()].slice(0, -MOST_NOTICE_ITEMS)
    this.#withdraw(oldest)
  }

  /** A command's card shows these entries already. */
  shownOnCard(entries: number[]): void {
    for (const entry of entries) this.#onCards.add(entry)
  }

  /** Gives the announced notices their place in the stored conversation, ahead of what comes next. */
  settle(): void {
    for (const entry of this.#undelivered.values()) this.#view.put(itemOf(entry, false))
  }

  deliver(entries: EntrySummary[]): void {
    const isNews = ({ id, author, conversation }: EntrySummary): boolean =>
      !this.#onCards.has(id) && (conversation !== this.#conversation || author !== 'agent')
    const last = entries.at(-1)?.id ?? 0
    const announced = [...this.#undelivered.values()].filter(({ id }) => id <= last)
    const news = [...announced, ...entries.filter(isNews).slice(-MOST_NOTICE_ITEMS)]
    for (const entry of new Map(news.map((each) => [each.id, each])).values()) {
      this.#undelivered.delete(entry.id)
      this.#view.put(itemOf(entry, true))
    }
    this.#onCards.clear()
  }

  #withdraw(entries: EntrySummary[]): void {
    for (const { id } of entries) this.#undelivered.delete(id)
    this.#view.remove(entries.map((entry) => itemOf(entry, false).id))
  }
}
