import type { AssistantBlock, Message, ToolSpec, ToolUseBlock, UserBlock } from '../providers/model'

/** Begins what the model is sent. A compaction begins again, with `opening` in place of all that came before. */
export interface StartRecord {
  kind: 'start'
  system: string
  tools: ToolSpec[]
  opening?: UserBlock[]
}

export interface MessageRecord {
  kind: 'message'
  message: Message
  /** Keys of the instructions and skills that this message gave. */
  given?: string[]
  /** For a reply: the size of its request and itself, as the service counted it. */
  tokens?: number
}

export type LogRecord = StartRecord | MessageRecord

type Save = (record: LogRecord, alongside?: () => void) => void

/** Low for prose, so that an estimate errs toward compacting early. */
export const CHARACTERS_PER_TOKEN = 3
const TOKENS_PER_MEDIUM = 2000

function estimate(content: string | (UserBlock | AssistantBlock)[]): number {
  if (typeof content === 'string') return Math.ceil(content.length / CHARACTERS_PER_TOKEN)
  return content.reduce((sum, block) => {
    if (block.type === 'text') return sum + estimate(block.text)
    if (block.type === 'thinking') return sum + estimate(block.thinking)
    if (block.type === 'tool_use') return sum + estimate(JSON.stringify(block.input))
    return sum + (block.type === 'tool_result' ? estimate(block.content) : TOKENS_PER_MEDIUM)
  }, 0)
}

export const callsIn = (content: Message['content']): ToolUseBlock[] =>
  content.filter((block) => block.type === 'tool_use')

/**
 * Exactly what one agent sends to the model. It only grows: a thinking block is bound to the system prompt,
 * the tools and every message before it, and the service refuses it if any of them has changed.
 */
export class MessageLog {
  readonly #save: Save
  #start: StartRecord | undefined
  #messages: Message[] = []
  #given = new Set<string>()
  #tokens = 0

  constructor(records: LogRecord[] = [], save: Save = (_record, alongside) => alongside?.()) {
    for (const record of records) this.#take(record)
    this.#save = save
  }

  get hasStarted(): boolean {
    return this.#start !== undefined
  }

  get messages(): readonly Message[] {
    return this.#messages
  }

  get given(): ReadonlySet<string> {
    return this.#given
  }

  /** Counted up to the last reply, estimated after it. */
  get tokens(): number {
    return this.#tokens
  }

  get hasReply(): boolean {
    return this.#messages.some(({ role }) => role === 'assistant')
  }

  /** Calls of the last reply that have no result yet. */
  get openCalls(): ToolUseBlock[] {
    return callsIn(this.#messages.at(-1)?.content ?? [])
  }

  contents(): { system: string; tools: ToolSpec[]; messages: Message[] } {
    if (!this.#start) throw new Error('The log has not been started.')
    return { system: this.#start.system, tools: this.#start.tools, messages: [...this.#messages] }
  }

  /** `alongside` is stored with the record, or neither is. */
  append(record: LogRecord, alongside?: () => void): void {
    this.#save(record, alongside)
    this.#take(record)
  }

  addUser(content: UserBlock[], given?: string[], alongside?: () => void): void {
    if (content.length > 0) this.append({ kind: 'message', message: { role: 'user', content }, given }, alongside)
    else alongside?.()
  }

  #take(record: LogRecord): void {
    if (record.kind === 'start') {
      this.#start = record
      this.#messages = record.opening ? [{ role: 'user', content: record.opening }] : []
      this.#given = new Set()
      this.#tokens = estimate(record.system + JSON.stringify(record.tools)) + estimate(record.opening ?? [])
      return
    }
    this.#messages.push(record.message)
    for (const key of record.given ?? []) this.#given.add(key)
    this.#tokens = record.tokens ?? this.#tokens + estimate(record.message.content)
  }
}
