// Between the stored conversation and one provider: its history, its tools, and its reply's ids and names.
import type { ProviderApi } from '../../shared/provider-settings'
import { callIdsAfter } from './call-ids'
import { historyFor, mediaIn } from './history'
import type { AssistantBlock, MediaBlock, Model, ModelReply, ModelRequest, ReplyOptions, ToolSpec } from './model'
import { OfferedTools } from './offered-tools'
import { portableSchema } from './portable-schema'

export interface Recipient {
  api: ProviderApi
  /** Unset for the built-in provider. */
  origin: string | undefined
  refusesMedia: boolean
  refusesOpaque: boolean
}

const MOST_TOOLS = { anthropic: Infinity, 'openai-chat': 128, 'openai-responses': 128, gemini: 512 }
/** Gemini wants a type for every value. */
const ANY_TYPE = { anyOf: ['string', 'number', 'boolean', 'object'].map((type) => ({ type })) }

function toolsFor({ api, origin }: Recipient, tools: ToolSpec[]): ToolSpec[] {
  return tools.slice(0, MOST_TOOLS[api]).map((tool) => {
    // Anthropic has been sent Stet's own tools as they are stored, and the thinking in a log is bound to that.
    if (origin === undefined && !tool.name.startsWith('mcp__')) return tool
    return { ...tool, input_schema: portableSchema(tool.input_schema, api === 'gemini' ? ANY_TYPE : {}) }
  })
}

/** Each is said when it begins to hold, and not at every request. */
function caveatsOf(
  { model, tools, messages }: ModelRequest,
  { api, origin }: Recipient,
  takes: (media: MediaBlock) => boolean,
): string[] {
  const lastReply = messages.findLastIndex((message) => message.role === 'assistant' && message.origin === origin)
  const leftOut = new Set(mediaIn(messages.slice(lastReply + 1)).flatMap((media) => (takes(media) ? [] : media.type)))
  const caveats = [...leftOut].map(
    (type) => `${model.name} takes no ${type === 'image' ? 'images' : 'PDFs'}, so it was not shown any.`,
  )
  if (lastReply >= 0 || tools.length <= MOST_TOOLS[api]) return caveats
  return [
    ...caveats,
    `This API takes ${MOST_TOOLS[api]} tools, so the last ${tools.length - MOST_TOOLS[api]} were not offered.`,
  ]
}

export async function replyThrough(
  connection: Pick<Model, 'reply'>,
  recipient: Recipient,
  request: ModelRequest,
  options: ReplyOptions,
): Promise<ModelReply> {
  const { api, origin, refusesMedia, refusesOpaque } = recipient
  const takes = ({ type }: MediaBlock): boolean =>
    !refusesMedia && (type === 'image' || api !== 'openai-chat' || request.model.takesPdfs === true)
  const tools = new OfferedTools(toolsFor(recipient, request.tools))
  const messages = historyFor(request.messages, { origin, tools, takes, refusesOpaque })
  const idAt = callIdsAfter(request.messages)

  const reply = await connection.reply(
    { ...request, tools: tools.specs, messages },
    {
      ...options,
      onProgress(progress) {
        if (progress.kind !== 'call') return options.onProgress(progress)
        const { name } = tools.received({ name: progress.name, input: {} })
        options.onProgress({ ...progress, name, id: idAt(progress.block, progress.id) })
      },
    },
  )

  function stored(block: AssistantBlock, index: number): AssistantBlock {
    if (block.type !== 'tool_use') return block
    const id = idAt(index, block.id)
    return { ...block, id, ...tools.received(block), ...(id !== block.id && { serviceId: block.id }) }
  }
  return {
    ...reply,
    content: reply.content.map(stored),
    provenance: { ...reply.provenance, origin, ...(refusesOpaque && { dropsEarlierOpaque: true }) },
    caveats: caveatsOf(request, recipient, takes),
  }
}
