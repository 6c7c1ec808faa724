// Chat Completions: what OpenAI, Mistral, DeepSeek, OpenRouter or llama.cpp would refuse, each under its model's name.
import { extraKey, functionsFault, halves, isObjectJson, jsonOf, signature } from './dialect'
import type { Dialect, Json, ServedModel } from './dialect'

/** Such a model reasons as OpenRouter passes it on. */
const isRouted = ({ id }: ServedModel) => id.includes('/')

function reasoningFault(message: Json, model: ServedModel) {
  const { reasoning_details: details, reasoning_content: reasoning, tool_calls: calls = [] } = message
  if (details?.some((detail: Json) => detail.signature !== signature(model, detail.text))) return 'Invalid signature'
  if (isRouted(model) && calls[0]?.id.startsWith('call_') && !details) return 'reasoning_details must be preserved'
  if (model.id.includes('deepseek') && calls.length > 0 && reasoning === undefined) return 'Missing reasoning_content'
}

function messageFault(message: Json, index: number, messages: Json[], model: ServedModel) {
  const { role, content, tool_calls: calls = [] } = message
  const extra = extraKey(message, 'role content tool_calls tool_call_id reasoning_content reasoning_details')
  if (extra) return `messages[${index}].${extra}: unknown field`
  const [before, isMistral] = [messages[index - 1]?.role, model.id.includes('stral')]
  if (role === 'user' && (before === 'user' || (isMistral && before === 'tool'))) return 'Roles must alternate'
  if (role === 'tool' && typeof content !== 'string') return 'A tool message holds only text'
  if (role === 'assistant' && !content && calls.length === 0) return 'An assistant message needs content or calls'
  if (Array.isArray(content) && content.some(({ type }) => type === 'file')) return 'unsupported content[].type'
  const answers = messages.slice(index + 1, index + 1 + calls.length).map((answer) => answer.tool_call_id)
  for (const { id, function: called } of calls) {
    if (!(isMistral ? /^[A-Za-z\d]{9}$/ : /^.{1,40}$/).test(id)) return `The tool call id ${id} is not valid`
    if (!answers.includes(id)) return `No tool message answers ${id}`
    if (!isObjectJson(called.arguments)) return 'Failed to parse tool call arguments as JSON'
    if (!/^[\w-]{1,64}$/.test(called.name)) return `The name ${called.name} does not match the pattern`
  }
  return role === 'assistant' ? reasoningFault(message, model) : undefined
}

export const chunk = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
})

export const chat: Dialect = {
  base: '/v1',
  keyOf: (headers) => headers.authorization?.replace('Bearer ', ''),
  modelOf: (path, body) => (path === '/chat/completions' ? body.model : undefined),
  list: (models) => ({ data: models.map(({ id, context }) => ({ id, meta: { n_ctx: context, n_ctx_train: 1e6 } })) }),
  wrongKey: { status: 401, body: { error: { message: 'Incorrect API key provided' } } },
  overflow: ({ context }) => ({
    error: { code: 400, message: 'No room', type: 'exceed_context_size_error', n_ctx: context },
  }),

  faultOf(body, model) {
    const extra = extraKey(body, 'model messages tools stream stream_options reasoning_effort cache_control')
    if (extra) return `Unsupported parameter: ${extra}`
    if (body.tools?.length === 0) return 'tools: array too short'
    const ids = body.messages.flatMap(({ tool_calls = [] }: Json) => tool_calls.map(({ id }: Json) => id))
    if (new Set(ids).size < ids.length) return 'Duplicate tool call id'
    return (
      functionsFault((body.tools ?? []).map((tool: Json) => tool.function)) ??
      body.messages
        .map((message: Json, index: number) => messageFault(message, index, body.messages, model))
        .find(Boolean)
    )
  },

  chunksOf({ thinking = '', text, calls = [], end }, model, inputTokens) {
    const detail = { type: 'reasoning.text', index: 0 }
    const reasoning = isRouted(model)
      ? [
          ...halves(thinking).map((text) => ({ reasoning: text, reasoning_details: [{ ...detail, text }] })),
          { reasoning_details: [{ ...detail, signature: signature(model, thinking) }] },
        ]
      : halves(thinking).map((reasoning_content) => ({ reasoning_content }))
    const pieces = calls.flatMap(({ name, input, id }, index) => [
      { index, id: id ?? `call_${index}`, type: 'function', function: { name, arguments: '' } },
      ...halves(jsonOf(input)).map((json) => ({ index, function: { arguments: json } })),
    ])
    const deltas = [
      ...reasoning,
      ...halves(text).map((content) => ({ content })),
      ...pieces.map((piece) => ({ tool_calls: [piece] })),
    ]
    const body = deltas.map((delta) => chunk(delta))
    if (end && end !== 'length') return body
    const usage = { prompt_tokens: inputTokens, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 3 } }
    return [...body, chunk({}, end ?? (calls.length > 0 ? 'tool_calls' : 'stop')), { choices: [], usage }]
  },
}
