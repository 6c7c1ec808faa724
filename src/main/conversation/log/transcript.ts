import type { Publish } from '../../../shared/contract'
import type { Item } from '../../../shared/conversation'
import type { Database } from '../../store/store'
import { FORMAT_1_TOOLS } from '../../tools/format-1-tools'
import { summariseCall } from '../../tools/summaries'
import type { TranscriptWriter } from '../../agent/loop/agent'
import { searchable } from './tables'

/** Where things stood just before a prompt. */
export interface Anchor {
  /** The position in the log at which its message goes. */
  log: number
  /** The latest timeline entry. */
  entry: number
}

const LIVE_OUTPUT_CHARACTERS = 32_000

/** The items of one conversation, as the person sees them. */
export class Transcript implements TranscriptWriter {
  readonly #db: Database
  readonly #id: string
  readonly #root: string
  readonly #publish: Publish
  /** Items that may still grow, with all of their text so far. */
  readonly #live = new Map<string, Item>()

  constructor(db: Database, id: string, root: string, publish: Publish) {
    this.#root = root
    this.#db = db
    this.#id = id
    this.#publish = publish
  }

  readonly #parsed = (row: { item: string }): Item => {
    const item = JSON.parse(row.item) as Item
    if (item.kind === 'tool') item.summary ??= summariseCall(item, FORMAT_1_TOOLS, this.#root)
    return item
  }

  put(item: Item): void {
    const search = item.kind === 'user' || item.kind === 'reply' ? searchable(item.text) : null
    this.#db.run(
      `INSERT INTO conversation_items (conversation, id, search, item) VALUES (?, ?, ?, ?)
       ON CONFLICT (conversation, id) DO UPDATE SET search = excluded.search, item = excluded.item`,
      [this.#id, item.id, search, JSON.stringify(item)],
    )
    if (item.kind === 'tool' && item.status === 'running') return this.showUnstored(item)
    this.#live.delete(item.id)
    this.#publish({ type: 'conversation.item', id: this.#id, item })
  }

  showUnstored(item: Item): void {
    this.#live.set(item.id, { ...item })
    this.#publish({ type: 'conversation.item', id: this.#id, item })
  }

  extend(id: string, text: string): void {
    const item = this.#live.get(id)
    if (!item || !('text' in item)) return
    item.text = item.kind === 'tool' ? (item.text + text).slice(-LIVE_OUTPUT_CHARACTERS) : item.text + text
    this.#publish({ type: 'conversation.delta', id: this.#id, item: id, text })
  }

  remove(ids: string[]): void {
    if (ids.length === 0) return
    for (const id of ids) {
      this.#live.delete(id)
      this.#db.run('DELETE FROM conversation_items WHERE conversation = ? AND id = ?', [this.#id, id])
    }
    this.#publish({ type: 'conversation.removed', id: this.#id, items: ids })
  }

  get(id: string): Item | undefined {
    const sql = 'SELECT item FROM conversation_items WHERE conversation = ? AND id = ?'
    return this.#db.all<{ item: string }>(sql, [this.#id, id]).map(this.#parsed)[0]
  }

  /** In order, with what has streamed so far. */
  all(): Item[] {
    const sql = 'SELECT item FROM conversation_items WHERE conversation = ? ORDER BY position'
    const items = new Map(
      this.#db
        .all<{ item: string }>(sql, [this.#id])
        .map(this.#parsed)
        .map((item) => [item.id, item]),
    )
    for (const [id, item] of this.#live) items.set(id, { ...item })
    return [...items.values()]
  }

  /** The stored item with this id, and all that follow it. */
  from(id: string): Item[] {
    const sql = `SELECT item FROM conversation_items WHERE conversation = ?1
      AND position >= (SELECT position FROM conversation_items WHERE conversation = ?1 AND id = ?2) ORDER BY position`
    return this.#db.all<{ item: string }>(sql, [this.#id, id]).map(this.#parsed)
  }

  anchorOf(id: string): Anchor | undefined {
    const sql = 'SELECT anchor FROM conversation_items WHERE conversation = ? AND id = ?'
    const anchor = this.#db.get<{ anchor: string | null }>(sql, [this.#id, id])?.anchor
    return anchor ? (JSON.parse(anchor) as Anchor) : undefined
  }

  setAnchor(id: string, anchor: Anchor): void {
    const sql = 'UPDATE conversation_items SET anchor = ? WHERE conversation = ? AND id = ?'
    this.#db.run(sql, [JSON.stringify(anchor), this.#id, id])
  }

  copyTo(conversation: string): void {
    this.#db.run(
      `INSERT INTO conversation_items (conversation, id, anchor, search, item)
       SELECT ?, id, anchor, search, item FROM conversation_items WHERE conversation = ? ORDER BY position`,
      [conversation, this.#id],
    )
  }
}
