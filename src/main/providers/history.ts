// The stored messages as one provider is sent them. What comes out for a message never depends on a later one, so a
// conversation that leaves a provider and returns finds its signed thinking valid. The one exception is
// `dropsEarlierOpaque`, which follows a refusal.
import { shortId } from './call-ids'
import type { AssistantBlock, AssistantMessage, MediaBlock, Message, TextBlock, UserBlock } from './model'
import type { OfferedTools } from './offered-tools'

export interface Reader {
  /** Thinking, signatures and a service's own ids go only to the origin that made them. */
  origin: string | undefined
  tools: OfferedTools
  takes: (media: MediaBlock) => boolean
  /** It has just refused its own opaque data. */
  refusesOpaque?: boolean
}

export function historyFor(messages: Message[], { origin, tools, takes, refusesOpaque }: Reader): Message[] {
  const isOwn = (message: Message): message is AssistantMessage =>
    message.role === 'assistant' && message.origin === origin
  const firstOwn = refusesOpaque ? Infinity : messages.findLastIndex((each) => isOwn(each) && each.dropsEarlierOpaque)
  const sentIds = new Map<string, string>()
  const taken = new Set<string>()

  function ownBlock(block: AssistantBlock): AssistantBlock {
    if (block.type !== 'tool_use') return block
    const { serviceId, ...call } = block
    delete call.isMalformed
    const id = serviceId && !taken.has(serviceId) ? serviceId : block.id
    sentIds.set(block.id, id)
    taken.add(id)
    return { ...call, id, ...tools.sent(block) }
  }

  function foreignBlocks(block: AssistantBlock): AssistantBlock[] {
    if (block.type === 'text') return [{ type: 'text', text: block.text }]
    if (block.type !== 'tool_use') return []
    sentIds.set(block.id, shortId(block.id))
    return [{ type: 'tool_use', id: shortId(block.id), ...tools.sent(block) }]
  }

  function shown(block: TextBlock | MediaBlock): TextBlock | MediaBlock {
    if (block.type === 'text' || takes(block)) return block
    return { type: 'text', text: `[${block.type === 'image' ? 'An image' : 'A PDF'} that this model cannot take]` }
  }

  function userBlock(block: UserBlock): UserBlock {
    if (block.type !== 'tool_result') return shown(block)
    const { tool_use_id: id, content } = block
    return {
      ...block,
      tool_use_id: sentIds.get(id) ?? id,
      content: typeof content === 'string' ? content : content.map(shown),
    }
  }

  return messages
    .map((message, index): Message => {
      if (message.role === 'user') return { role: 'user', content: message.content.map(userBlock) }
      if (!isOwn(message) || index < firstOwn)
        return { role: 'assistant', content: message.content.flatMap(foreignBlocks) }
      return {
        role: 'assistant',
        content: message.content.map(ownBlock),
        ...(message.opaque && { opaque: message.opaque }),
      }
    })
    .filter(({ content }) => content.length > 0)
}

export const mediaIn = (messages: readonly Message[]): MediaBlock[] =>
  messages
    .flatMap(({ role, content }) => (role === 'user' ? content : []))
    .flatMap((block) =>
      block.type !== 'tool_result' ? [block] : typeof block.content === 'string' ? [] : block.content,
    )
    .filter((block) => block.type !== 'text')
