import { randomUUID } from 'node:crypto'
import type { Item, ToolItem } from '../../../shared/conversation'
import type { AssistantBlock, ReplyProgress } from '../../providers/model'
import type { ToolCall } from '../../tools/types'
import type { TranscriptWriter } from './agent'

export type TextItem = Extract<Item, { kind: 'reply' | 'thinking' }>

/** Shows one reply as it streams. Nothing is stored until the reply is kept. */
export class ReplyView {
  readonly keptReplies: TextItem[] = []
  readonly #texts = new Map<number, TextItem>()
  #calls: string[] = []

  /** The first text goes on in `cutOff`, so that a word or a block of code stays whole. */
  constructor(
    private readonly view: TranscriptWriter,
    private readonly itemOf: (call: ToolCall) => ToolItem,
    private readonly cutOff?: TextItem,
  ) {}

  get #hasGoneOn(): boolean {
    return [...this.#texts.values()].some(({ id }) => id === this.cutOff?.id)
  }

  advance(progress: ReplyProgress): void {
    if (progress.kind === 'call') {
      const { id, name } = progress
      this.#calls.push(id)
      this.view.showUnstored({ ...this.itemOf({ id, name, input: {} }), partial: true })
      return
    }
    const { block, kind, text } = progress
    const item = this.#texts.get(block)
    if (item) {
      item.text += text
      this.view.extend(item.id, text)
      return
    }
    const earlier = kind === 'text' && !this.#hasGoneOn ? this.cutOff : undefined
    if (!earlier && !text.trim()) return
    const started: TextItem = earlier
      ? { ...earlier, text: earlier.text + text }
      : { kind: kind === 'text' ? 'reply' : 'thinking', id: randomUUID(), text }
    this.#texts.set(block, started)
    this.view.showUnstored({ ...started })
  }

  /** Stores the reply's items in their order. */
  keep(content: AssistantBlock[]): void {
    for (const [index, block] of content.entries()) {
      const id = this.#texts.get(index)?.id ?? randomUUID()
      if (block.type === 'tool_use') {
        this.view.put(this.itemOf(block))
      } else if (block.type === 'text') {
        const reply = {
          kind: 'reply',
          id,
          text: (id === this.cutOff?.id ? this.cutOff.text : '') + block.text,
        } as const
        if (!reply.text.trim()) continue
        this.keptReplies.push(reply)
        this.view.put(reply)
      } else if (block.type === 'thinking' && block.thinking.trim()) {
        this.view.put({ kind: 'thinking', id, text: block.thinking })
      }
    }
  }

  /** For a reply that was stopped: its words stay, and its calls, which never ran, go. Gives the words. */
  keepText(): string {
    const items = [...this.#texts.values()]
    for (const item of items) this.view.put(item)
    this.view.remove(this.#calls)
    return items.flatMap(({ kind, text }) => (kind === 'reply' ? [text] : [])).join('\n\n')
  }

  discard(): void {
    this.view.remove([...[...this.#texts.values()].map(({ id }) => id), ...this.#calls])
    if (this.cutOff && this.#hasGoneOn) this.view.put(this.cutOff)
    this.#texts.clear()
    this.#calls = []
  }
}
