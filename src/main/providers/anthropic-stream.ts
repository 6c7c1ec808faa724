import type { Anthropic } from '@anthropic-ai/sdk'
import { inputOf } from './call-input'
import { ModelError, type AssistantBlock, type ModelReply, type ReplyOptions, type TokenCounts } from './model'

type Usage = Anthropic.Usage | Anthropic.MessageDeltaUsage

const countsOf = (usage: Usage, earlier: TokenCounts): TokenCounts => ({
  inputTokens: usage.input_tokens ?? earlier.inputTokens,
  outputTokens: usage.output_tokens,
  cacheReadTokens: usage.cache_read_input_tokens ?? earlier.cacheReadTokens,
  cacheWriteTokens: usage.cache_creation_input_tokens ?? earlier.cacheWriteTokens,
})

/**
 * Puts a reply together from its events. The SDK's own helper would complete the JSON of a call that was cut off,
 * and fail the whole reply over one malformed call.
 */
export async function readReply(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  { onProgress, onData }: Omit<ReplyOptions, 'signal'>,
): Promise<ModelReply> {
  const content: AssistantBlock[] = []
  const inputs = new Map<number, string>()
  const tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 }
  const reply: ModelReply = { content, stopReason: 'end_turn', tokens }
  let isComplete = false

  function extend(index: number, delta: Anthropic.RawContentBlockDelta): void {
    const block = content[index]
    if (delta.type === 'input_json_delta') {
      inputs.set(index, (inputs.get(index) ?? '') + delta.partial_json)
    } else if (block?.type === 'text' && delta.type === 'text_delta') {
      block.text += delta.text
      onProgress({ kind: 'text', block: index, text: delta.text })
    } else if (block?.type === 'thinking' && delta.type === 'thinking_delta') {
      block.thinking += delta.thinking
      onProgress({ kind: 'thinking', block: index, text: delta.thinking })
    } else if (block?.type === 'thinking' && delta.type === 'signature_delta') {
      block.signature = delta.signature
    }
  }

  for await (const event of events) {
    onData?.()
    if (event.type === 'message_start') {
      reply.tokens = countsOf(event.message.usage, reply.tokens)
    } else if (event.type === 'content_block_start') {
      // Stet declares no server tool. A block of a kind it does not know is only ever sent back.
      const block = event.content_block as AssistantBlock
      content[event.index] = block
      if (block.type === 'tool_use') onProgress({ kind: 'call', block: event.index, id: block.id, name: block.name })
    } else if (event.type === 'content_block_delta') {
      extend(event.index, event.delta)
    } else if (event.type === 'message_delta') {
      reply.stopReason = event.delta.stop_reason ?? reply.stopReason
      reply.explanation = event.delta.stop_details?.explanation ?? undefined
      reply.tokens = countsOf(event.usage, reply.tokens)
    } else if (event.type === 'message_stop') {
      isComplete = true
    }
  }
  if (!isComplete) throw new ModelError('busy', 'The reply broke off.')

  for (const [index, json] of inputs) {
    const block = content[index]
    if (block?.type === 'tool_use' && json) Object.assign(block, inputOf(json))
  }
  return reply
}
