import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  LanguageModelV3ToolResultOutput,
  LanguageModelV3ToolResultPart,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider'
import type { AssistantBlock, AssistantMessage, MediaBlock, Message, TextBlock, ToolResultBlock } from '../model'

export type PromptReply = Extract<LanguageModelV3Message, { role: 'assistant' }>
type UserPart = LanguageModelV3TextPart | LanguageModelV3FilePart

const PDF_NAME = 'document.pdf'

function userPartOf(block: TextBlock | MediaBlock): UserPart {
  if (block.type === 'text') return { type: 'text', text: block.text }
  const { media_type: mediaType, data } = block.source
  return { type: 'file', mediaType, data, filename: block.type === 'document' ? PDF_NAME : undefined }
}

function replyPartsOf(block: AssistantBlock): PromptReply['content'] {
  const providerOptions = block.opaque as SharedV3ProviderOptions | undefined
  if (block.type === 'text') return [{ type: 'text', text: block.text, providerOptions }]
  if (block.type === 'thinking') return [{ type: 'reasoning', text: block.thinking, providerOptions }]
  if (block.type !== 'tool_use') return []
  return [{ type: 'tool-call', toolCallId: block.id, toolName: block.name, input: block.input, providerOptions }]
}

/** Reasoning that nothing follows is refused. */
function replyOf({ content, opaque }: AssistantMessage): PromptReply {
  const parts = content.slice(0, content.findLastIndex(({ type }) => type !== 'thinking') + 1).flatMap(replyPartsOf)
  return { role: 'assistant', content: parts, providerOptions: opaque as SharedV3ProviderOptions | undefined }
}

function splitResult({ content, is_error: isError }: ToolResultBlock): { text: string; media: MediaBlock[] } {
  const blocks: (TextBlock | MediaBlock)[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content
  const text = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
  // These APIs have no mark for a call that failed.
  return {
    text: `${isError ? 'Error: ' : ''}${text || 'See what is attached.'}`,
    media: blocks.filter((block) => block.type !== 'text'),
  }
}

function outputOf(text: string, media: MediaBlock[]): LanguageModelV3ToolResultOutput {
  if (media.length === 0) return { type: 'text', value: text }
  const attached = media.map(({ type, source: { media_type: mediaType, data } }) =>
    type === 'image'
      ? ({ type: 'image-data', mediaType, data } as const)
      : ({ type: 'file-data', mediaType, data, filename: PDF_NAME } as const),
  )
  return { type: 'content', value: [{ type: 'text', text }, ...attached] }
}

/** Many chat templates want the roles to take turns, and a user's text in one piece. */
function addUserParts(prompt: LanguageModelV3Message[], parts: UserPart[]): void {
  for (const part of parts) {
    const message = prompt.at(-1)
    const last = message?.role === 'user' ? message.content.at(-1) : undefined
    if (message?.role !== 'user') prompt.push({ role: 'user', content: [part] })
    else if (last?.type === 'text' && part.type === 'text') last.text += `\n\n${part.text}`
    else message.content.push(part)
  }
}

/** Where `resultsHoldMedia` is false, a result's images follow it in a message of the user's. */
export function promptOf(system: string, messages: Message[], resultsHoldMedia: boolean): LanguageModelV3Message[] {
  const prompt: LanguageModelV3Message[] = [{ role: 'system', content: system }]
  const toolNames = new Map<string, string>()
  for (const message of messages) {
    if (message.role === 'assistant') {
      for (const block of message.content) if (block.type === 'tool_use') toolNames.set(block.id, block.name)
      const reply = replyOf(message)
      if (reply.content.length > 0) prompt.push(reply)
      continue
    }
    const results: LanguageModelV3ToolResultPart[] = []
    const rest: (TextBlock | MediaBlock)[] = []
    for (const block of message.content) {
      if (block.type !== 'tool_result') {
        rest.push(block)
        continue
      }
      const { text, media } = splitResult(block)
      const [toolCallId, toolName = ''] = [block.tool_use_id, toolNames.get(block.tool_use_id)]
      results.push({ type: 'tool-result', toolCallId, toolName, output: outputOf(text, resultsHoldMedia ? media : []) })
      if (!resultsHoldMedia && media.length > 0)
        rest.push({ type: 'text', text: `Attached to the result of ${toolName} (${toolCallId}):` }, ...media)
    }
    if (results.length > 0) prompt.push({ role: 'tool', content: results })
    addUserParts(prompt, rest.map(userPartOf))
  }
  return prompt
}
