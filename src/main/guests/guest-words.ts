import { randomUUID } from 'node:crypto'
import type { ContentChunk, PlanEntry } from '@agentclientprotocol/sdk'
import type { Item } from '../../shared/conversation'
import type { TranscriptWriter } from '../agent/loop/agent'
import { say } from '../agent/loop/say'
import { firstLine } from '../agent/text'

const MOST_STEPS = 100
const STEP_CHARACTERS = 500

type TextItem = Extract<Item, { kind: 'reply' | 'thinking' }>

/** Shows a guest's replies, thoughts and plan as they come. */
export class GuestWords {
  /** Of all its replies and thoughts. */
  characters = 0
  #open: { item: TextItem; messageId: ContentChunk['messageId'] } | undefined
  #planId = randomUUID()

  constructor(
    private readonly view: TranscriptWriter,
    private readonly withProjectPaths: (text: string) => string,
  ) {}

  add(kind: TextItem['kind'], { content, messageId }: ContentChunk): void {
    const text =
      content.type === 'text' ? content.text : content.type === 'resource_link' ? content.uri : `[${content.type}]`
    this.characters += text.length
    if (this.#open?.item.kind !== kind || this.#open.messageId !== messageId) this.keep()
    if (this.#open) {
      this.#open.item.text += text
      this.view.extend(this.#open.item.id, this.withProjectPaths(text))
    } else if (text.trim()) {
      const item = { kind, id: randomUUID(), text: text.trimStart() }
      this.#open = { item, messageId }
      this.view.showUnstored({ ...item, text: this.withProjectPaths(item.text) })
    }
  }

  /** Stores the text that was streaming. Call it before another item is stored, which keeps their order. */
  keep(): void {
    const item = this.#open?.item
    this.#open = undefined
    if (item) this.view.put({ ...item, text: this.withProjectPaths(item.text) })
  }

  /** Each plan takes the place of the one before it in the turn. */
  plan(entries: Pick<PlanEntry, 'content' | 'status'>[]): void {
    this.keep()
    const steps = entries
      .slice(0, MOST_STEPS)
      .map(({ content, status }) => ({ text: firstLine(this.withProjectPaths(content), STEP_CHARACTERS), status }))
    if (steps.length > 0) this.view.put({ kind: 'plan', id: this.#planId, steps })
    else this.view.remove([this.#planId])
  }

  say(text: string): void {
    this.keep()
    say(this.view, text)
  }
}
