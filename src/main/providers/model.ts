import type { PromptImage } from '../../shared/conversation'
import type { Effort } from '../../shared/settings-schema'

// Messages are stored in the shape of the Messages API, whichever provider wrote them. `history.ts` makes of them
// what one provider is sent.

/** What only the service that made it can read, such as a signature. Plain JSON. */
export type Opaque = Record<string, unknown>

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
  /** The service's own id for the call, where Stet gave it another. */
  serviceId?: string
  /** Its input was no whole JSON object, and is stored as an empty one. It never runs. */
  isMalformed?: true
}

export interface ToolResultBlock {
  type: 'tool_result'
  tool_use_id: string
  content: string | (TextBlock | MediaBlock)[]
  is_error?: boolean
}

export type UserBlock = TextBlock | MediaBlock | ToolResultBlock

export type AssistantBlock = (
  | TextBlock
  | ToolUseBlock
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'redacted_thinking'; data: string }
) & { opaque?: Opaque }

/** Where a reply came from, and what only that place may have back. */
export interface Provenance {
  /** Unset for the built-in Anthropic provider. */
  origin?: string
  opaque?: Opaque
  /** The service refused the opaque data of the replies before this one, so that is sent no more. */
  dropsEarlierOpaque?: true
}

export type AssistantMessage = { role: 'assistant'; content: AssistantBlock[] } & Provenance

export type Message = { role: 'user'; content: UserBlock[] } | AssistantMessage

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
  /** Neither the service nor the settings gave `contextLimit`. */
  isContextAssumed?: boolean
  outputLimit: number
  /** Over Chat Completions, where most servers take none. */
  takesPdfs?: boolean
  /** Over Chat Completions: nothing is cached unless the request asks for it. */
  cachesOnRequest?: boolean
  /** As the service lists it. */
  price?: Price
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

/** In dollars for a million of each kind. */
export type Price = Record<keyof TokenCounts, number>

export interface ModelReply {
  content: AssistantBlock[]
  /** As the Messages API names it: `end_turn`, `tool_use`, `max_tokens` and so on. */
  stopReason: string
  /** Why the model refused, if it says. */
  explanation?: string
  tokens: TokenCounts
  /** Unset where the price is not known. */
  dollars?: number
  provenance?: Provenance
  /** For the person: what the model could not be given. */
  caveats?: string[]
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
  /** Loads its client while a turn waits for other things. */
  load?(): Promise<unknown>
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
  /** It holds an image or a PDF, and the model takes none. */
  | 'no-media'
  /** The service cannot read the reasoning or the signatures that it is given back. */
  | 'stale-opaque'
  /** The key is missing or wrong. */
  | 'key'
  /** Trying again unchanged will not help. */
  | 'refused'

/** Its message is for the person. */
export class ModelError extends Error {
  override name = 'ModelError'
  readonly failure: ModelFailure
  readonly retryAfterMs: number | undefined
  /** The size of the model's context, where the service named it. */
  readonly contextLimit: number | undefined

  constructor(failure: ModelFailure, message: string, details: { retryAfterMs?: number; contextLimit?: number } = {}) {
    super(message)
    this.failure = failure
    this.retryAfterMs = details.retryAfterMs
    this.contextLimit = details.contextLimit
  }
}
