// What the Messages API refuses, as far as its documentation says.
import { createHash } from 'node:crypto'
import { imageDimensionsFromData } from 'image-dimensions'

export interface Block {
  type: string
  id?: string
  name?: string
  input?: unknown
  text?: string
  thinking?: string
  signature?: string
  data?: string
  tool_use_id?: string
  is_error?: boolean
  content?: string | Block[]
  source?: { media_type: string; data: string }
}

export interface RequestBody {
  model: string
  max_tokens: number
  system?: string | Block[]
  tools?: { name: string; description: string; input_schema: Record<string, unknown> }[]
  messages: { role: string; content: string | Block[] }[]
  thinking?: { type: string; display?: string; budget_tokens?: number }
  output_config?: { effort?: string }
  tool_choice?: { type: string }
  cache_control?: unknown
}

export interface ServedModel {
  id: string
  name: string
  thinking: 'adaptive' | 'enabled'
  efforts: string[]
  contextLimit: number
  outputLimit: number
}

export const blocksOf = (content: string | Block[] = []): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

/** Moving a cache mark changes nothing. */
const canonical = (value: unknown) =>
  JSON.stringify(value, (key, inner) => (key === 'cache_control' ? undefined : inner))

/** A digest of tools and system, then one more for each message, each covering all that came before. */
export function prefixesOf(body: RequestBody) {
  const digest = createHash('sha256')
  let tokens = 0
  return [[body.tools, blocksOf(body.system)], ...body.messages.map(({ content }) => blocksOf(content))].map((part) => {
    const text = canonical(part)
    tokens += Math.ceil(text.replace(/"data":"[^"]*"/g, '').length / 4)
    return { digest: digest.update(text).copy().digest('hex'), tokens }
  })
}

/** Binds a thinking block to its own text and to everything that was sent before it. */
export const signatureOf = (prefix: string, thinking = '') =>
  createHash('sha256').update(prefix).update(thinking).digest('base64')

function parameterFault(body: RequestBody, model: ServedModel) {
  const removed = ['temperature', 'top_p', 'top_k'].find((name) => name in body)
  if (removed) return `${removed}: extra inputs are not permitted`
  if (!(body.max_tokens <= model.outputLimit)) return `max_tokens: at most ${model.outputLimit} for ${model.id}`
  const { thinking, output_config, tool_choice, tools = [] } = body
  if (thinking && thinking.type !== model.thinking) return `thinking.type: ${thinking.type} is not supported`
  const budget = thinking?.budget_tokens ?? 0
  if (thinking?.type === 'enabled' && (budget < 1024 || budget >= body.max_tokens)) return 'thinking.budget_tokens'
  if (output_config?.effort && !model.efforts.includes(output_config.effort)) return 'effort is not supported'
  if (tool_choice && !['auto', 'none'].includes(tool_choice.type)) return 'tool_choice: a tool cannot be forced'
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return 'tools: names must be unique'
  if (tools.some(({ input_schema }) => input_schema.type !== 'object')) return 'tools: input_schema must be an object'
  if (tools.some(({ name }) => !/^[\w-]{1,64}$/.test(name))) return 'tools: a name does not match its pattern'
  if (tools.some(({ input_schema: schema }) => schema.oneOf ?? schema.anyOf ?? schema.allOf))
    return 'tools: input_schema does not support oneOf, allOf or anyOf at the top level'
  if (JSON.stringify(body).split('"cache_control":').length > 5) return 'at most 4 cache_control marks'
}

function hasLoneSurrogate(value: unknown): boolean {
  if (typeof value === 'string') return /\p{Surrogate}/u.test(value)
  return typeof value === 'object' && value !== null && Object.values(value).some(hasLoneSurrogate)
}

function shapeFault({ messages }: RequestBody) {
  if (messages[0]?.role !== 'user') return 'messages: the first message must be from the user'
  const callIds = new Set<string | undefined>()
  for (const [index, { content }] of messages.entries()) {
    const blocks = blocksOf(content)
    const at = `messages.${index}`
    if (blocks.length === 0) return `${at}: content must not be empty`
    const inner = blocks.flatMap((block) => (Array.isArray(block.content) ? block.content : [block]))
    if (inner.some(({ type, text }) => type === 'text' && !text?.trim())) return `${at}: text must not be empty`
    if (blocks.some(({ is_error, content }) => is_error && !content?.length)) return `${at}: an error needs content`

    const calls = blocks.filter(({ type }) => type === 'tool_use')
    const answers = blocksOf(messages[index + 1]?.content).slice(0, calls.length)
    for (const { id } of calls) {
      if (callIds.has(id)) return `${at}: tool_use ids must be unique`
      callIds.add(id)
      if (!answers.some(({ tool_use_id }) => tool_use_id === id))
        return `${at}: ${id} has no tool_result right after it`
    }
    const asked = blocksOf(messages[index - 1]?.content).filter(({ type }) => type === 'tool_use')
    if (blocks.filter(({ type }) => type === 'tool_result').length > asked.length)
      return `${at}: unexpected tool_result`
  }
}

function mediaFault(body: RequestBody) {
  if (JSON.stringify(body).length > 32 * 1024 * 1024) return 'The request is over 32 MB'
  const blocks = body.messages
    .flatMap(({ content }) => blocksOf(content))
    .flatMap((block) => [block, ...blocksOf(block.content)])
  const images = blocks.filter(({ type }) => type === 'image')
  const isLarge = ({ source }: Block) =>
    Math.max(
      ...Object.values(imageDimensionsFromData(Buffer.from(source!.data, 'base64')) ?? {}).filter(Number.isFinite),
    ) > 2000
  if (images.length > 20 && images.some(isLarge)) return 'an image is too large for a request with many images'
}

/** `issued` holds each reply under the id of every tool call in it. */
function historyFault(body: RequestBody, issued: Map<string, Block[]>) {
  const prefixes = prefixesOf(body)
  for (const [index, { content }] of body.messages.entries()) {
    const blocks = blocksOf(content)
    for (const { type, id = '', thinking, signature } of blocks) {
      if (type === 'thinking' && signature !== signatureOf(prefixes[index].digest, thinking)) {
        return `messages.${index}: a thinking block was altered, or is bound to a different conversation`
      }
      const isThought = (block?: Block) => block?.type.endsWith('thinking') ?? false
      const thoughts = (all: Block[]) =>
        canonical(all.flatMap((block, at) => (isThought(block) ? [block, isThought(all[at - 1])] : [])))
      if (issued.has(id) && thoughts(issued.get(id)!) !== thoughts(blocks)) {
        return `messages.${index}: thinking blocks must be sent back as they were`
      }
    }
  }
}

/** Why the service would answer 400, or undefined. */
export function faultOf(body: RequestBody, model: ServedModel, issued: Map<string, Block[]>, mayResume: boolean) {
  if (hasLoneSurrogate(body)) return 'The request body is not valid JSON: lone surrogate'
  if (body.messages.at(-1)?.role === 'assistant' && !mayResume) return 'This model does not support prefill'
  return parameterFault(body, model) ?? shapeFault(body) ?? mediaFault(body) ?? historyFault(body, issued)
}
