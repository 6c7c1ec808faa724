import { randomUUID } from 'node:crypto'
import type { Item, ToolItem } from '../../../shared/conversation'
import type { AssistantBlock, ReplyProgress } from '../../providers/model'
import type { ToolCall } from '../../tools/types'
import type { TranscriptWriter } from './agent'

type TextItem = Extract<Item, { kind: 'reply' | 'thinking' }>

/** Shows one reply as it streams. Nothing is stored until the reply is kept. */
export class ReplyView {
  readonly #view: TranscriptWriter
  readonly #itemOf: (call: ToolCall) => ToolItem
  readonly #texts = new Map<number, TextItem>()
  #calls: string[] = []

  constructor(view: TranscriptWriter, itemOf: (call: ToolCall) => ToolItem) {
    this.#itemOf = itemOf
    this.#view = view
  }

  advance(progress: ReplyProgress): void {
    if (progress.kind === 'call') {
      const { id, name } = progress
      this.#calls.push(id)
      this.#view.showUnstored({ ...this.#itemOf({ id, name, input: {} }), partial: true })
      return
    }
    const { block, kind, text } = progress
    const item = this.#texts.get(block)
    if (item) {
      item.text += text
      this.#view.extend(item.id, text)
    } else if (text.trim()) {
      const started: TextItem = { kind: kind === 'text' ? 'reply' : 'thinking', id: randomUUID(), text }
      this.#texts.set(block, started)
      this.#view.showUnstored({ ...started })
    }
  }

  /** Stores the reply's items in their order. */
  keep(content: AssistantBlock[]): void {
    for (const [index, block] of content.entries()) {
      const id = this.#texts.get(index)?.id ?? randomUUID()
      if (block.type === 'tool_use') {
        this.#view.put(this.#itemOf(block))
      } else if (block.type === 'text' && block.text.trim()) {
        this.#view.put({ kind: 'reply', id, text: block.text })
      } else if (block.type === 'thinking' && block.thinking.trim()) {
        this.#view.put({ kind: 'thinking', id, text: block.thinking })
      }
    }
  }

  /** For a reply that was stopped: its words stay, and its calls, which never ran, go. Gives the words. */
  keepText(): string {
    const items = [...this.#texts.values()]
    for (const item of items) this.#view.put(item)
    this.#view.remove(this.#calls)
    return items.flatMap(({ kind, text }) => (kind === 'reply' ? [text] : [])).join('\n\n')
  }

  discard(): void {
    this.#view.remove([...[...this.#texts.values()].map(({ id }) => id), ...this.#calls])
    this.#texts.clear()
    this.#calls = []
  }
}
