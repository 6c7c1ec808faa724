import type { PromptImage } from '../../shared/conversation'
import type { Effort } from '../../shared/settings-schema'

// Messages have the shape of the Messages API, because they are stored and sent back exactly as they were.

export interface TextBlock {
  type: 'text'
  text: string
}

export type MediaBlock =
  | { type: 'image'; source: { type: 'base64'; media_type: PromptImage['mediaType']; data: string } }
  | { type: 'document'; source: { type: 'base64'; media_type: 'application/pdf'; data: string } }

export interface ToolUseBlock {
  type: 'tool_use'
  id: string
  name: string
  input: unknown
}

export interface ToolResultBlock {
  type: 'tool_result'
  tool_use_id: string
  content: string | (TextBlock | MediaBlock)[]
  is_error?: boolean
}

export type UserBlock = TextBlock | MediaBlock | ToolResultBlock

export type AssistantBlock =
  | TextBlock
  | ToolUseBlock
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'redacted_thinking'; data: string }

export type Message = { role: 'user'; content: UserBlock[] } | { role: 'assistant'; content: AssistantBlock[] }

export interface ToolSpec {
  name: string
  description: string
  input_schema: { type: 'object'; [keyword: string]: unknown }
}

/** What a model takes. */
export interface ModelTraits {
  id: string
  name: string
  thinking: 'adaptive' | 'budget' | 'none'
  efforts: Effort[]
  contextLimit: number
  outputLimit: number
}

export interface ModelRequest {
  model: ModelTraits
  effort: Effort | null
  system: string
  tools: ToolSpec[]
  messages: Message[]
  /** Stet is asking for a summary of the conversation, and wants words, not a tool call. */
  wantsSummary?: boolean
}

export interface TokenCounts {
  inputTokens: number
  outputTokens: number
  cacheReadTokens: number
  cacheWriteTokens: number
}

export interface ModelReply {
  content: AssistantBlock[]
  /** As the Messages API names it: `end_turn`, `tool_use`, `max_tokens` and so on. */
  stopReason: string
  /** Why the model refused, if it says. */
  explanation?: string
  tokens: TokenCounts
}

/** A piece of the reply as it is written. `block` is its position in the reply's content. */
export type ReplyProgress =
  { kind: 'text' | 'thinking'; block: number; text: string } | { kind: 'call'; block: number; id: string; name: string }

export interface ReplyOptions {
  signal: AbortSignal
  onProgress: (progress: ReplyProgress) => void
  /** Told of each piece that arrives, also of one that shows nothing. */
  onData?: () => void
}

export interface Model {
  /** One attempt. Throws ModelError, or anything at all once the signal has aborted. */
  reply(request: ModelRequest, options: ReplyOptions): Promise<ModelReply>
  /** Newest first. Empty when the endpoint has no list. */
  list(): Promise<ModelTraits[]>
}

export type ModelFailure =
  /** Overload, a rate limit or a broken stream: worth many tries. */
  | 'busy'
  /** Nothing answers: worth a few. */
  | 'unreachable'
  /** The conversation no longer fits. */
  | 'too-long'
  /** It holds something that the model cannot take. */
  | 'unusable-history'
  /** The key is missing or wrong. */
  | 'key'
  /** Trying again unchanged will not help. */
  | 'refused'

/** Its message is for the person. */
export class ModelError extends Error {
  override name = 'ModelError'
  readonly failure: ModelFailure
  readonly retryAfterMs: number | undefined

  constructor(failure: ModelFailure, message: string, retryAfterMs?: number) {
    super(message)
    this.failure = failure
    this.retryAfterMs = retryAfterMs
  }
}
