import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
  SharedV3ProviderMetadata,
} from '@ai-sdk/provider'
import { inputOf, MALFORMED } from '../call-input'
import { ModelError, type AssistantBlock, type ModelReply, type ReplyOptions, type TokenCounts } from '../model'

/** An error that came inside a stream. Its cause is what the library made of it. */
export class StreamError extends Error {}

/** Other servers' words for an ordinary end, and for the output limit. */
const ORDINARY_END = /^(eos|eos_token|end_turn|stop_sequence)$/
const OUTPUT_LIMIT = /^(model_length|max_tokens)$/

function stopReasonOf({ unified, raw = '' }: LanguageModelV3FinishReason, hasCalls: boolean): string {
  // Gemini ends a reply that calls tools as it ends any other.
  if (unified === 'stop' || unified === 'tool-calls') return hasCalls ? 'tool_use' : 'end_turn'
  if (unified === 'length' || OUTPUT_LIMIT.test(raw)) return 'max_tokens'
  if (unified === 'content-filter') return 'refusal'
  if (/MALFORMED|UNEXPECTED_TOOL_CALL/.test(raw)) return 'schema_enforcement_failed'
  if (ORDINARY_END.test(raw)) return 'end_turn'
  throw new ModelError('busy', raw ? `The reply broke off (${raw.slice(0, 80)}).` : 'The reply broke off.')
}

function countsOf({ inputTokens: input, outputTokens: output }: LanguageModelV3Usage): TokenCounts {
  const { total = 0, cacheRead = 0, cacheWrite = 0 } = input
  return {
    inputTokens: Math.max(0, total - cacheRead - cacheWrite),
    outputTokens: output.total ?? 0,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
  }
}

/** What comes later wins: reasoning has its final encrypted content only at its end. */
function addMetadata(block: AssistantBlock, metadata: SharedV3ProviderMetadata = {}): void {
  for (const [provider, fields] of Object.entries(metadata)) {
    block.opaque = { ...block.opaque, [provider]: { ...(block.opaque?.[provider] as object), ...fields } }
  }
}

/** Puts a reply together from a library's parts. `onChunk` is shown each piece as the server sent it. */
export async function readParts(
  parts: AsyncIterable<LanguageModelV3StreamPart>,
  { onProgress, onData }: Omit<ReplyOptions, 'signal'>,
  onChunk?: (chunk: unknown) => void,
): Promise<ModelReply> {
  const content: AssistantBlock[] = []
  const open = new Map<string, { block: AssistantBlock; index: number }>()

  function blockFor(key: string, empty: AssistantBlock): { block: AssistantBlock; index: number } {
    const found = open.get(key)
    if (found) return found
    const added = { block: empty, index: content.push(empty) - 1 }
    open.set(key, added)
    if (empty.type === 'tool_use') onProgress({ kind: 'call', block: added.index, id: empty.id, name: empty.name })
    return added
  }
  const text = (id: string): ReturnType<typeof blockFor> => blockFor(`text ${id}`, { type: 'text', text: '' })
  const thinking = (id: string): ReturnType<typeof blockFor> =>
    blockFor(`reasoning ${id}`, { type: 'thinking', thinking: '', signature: '', opaque: {} })
  /** It counts as malformed until the whole of it has come. */
  const call = (id: string, name: string): AssistantBlock =>
    blockFor(`call ${id}`, { type: 'tool_use', id, name, ...MALFORMED }).block

  for await (const part of parts) {
    onData?.()
    switch (part.type) {
      case 'raw':
        onChunk?.(part.rawValue)
        break
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const { block, index } = part.type.startsWith('text') ? text(part.id) : thinking(part.id)
        addMetadata(block, part.providerMetadata)
        if (!('delta' in part)) break
        if (block.type === 'text') block.text += part.delta
        if (block.type === 'thinking') block.thinking += part.delta
        onProgress({ kind: block.type === 'text' ? 'text' : 'thinking', block: index, text: part.delta })
        break
      }
      case 'tool-input-start':
        call(part.id, part.toolName)
        break
      case 'tool-call': {
        const block = call(part.toolCallId, part.toolName)
        addMetadata(Object.assign(block, { isMalformed: undefined }, inputOf(part.input)), part.providerMetadata)
        // A server may give the next call the same id.
        open.delete(`call ${part.toolCallId}`)
        break
      }
      case 'error':
        throw new StreamError('The stream held an error.', { cause: part.error })
      case 'finish': {
        const hasCalls = content.some(({ type }) => type === 'tool_use')
        return { content, stopReason: stopReasonOf(part.finishReason, hasCalls), tokens: countsOf(part.usage) }
      }
      default:
    }
  }
  throw new ModelError('busy', 'The reply broke off.')
}
