// The Messages API on loopback, with queued replies in place of a model. It works under Vitest and Playwright.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { ScriptedReply, thinking, type ApiRequest } from './api-replies'
import { blocksOf, faultOf, prefixesOf, signatureOf, type Block, type RequestBody, type ServedModel } from './api-rules'

export { call, thinking, type ApiRequest } from './api-replies'

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max']
const CURRENT = { thinking: 'adaptive', efforts: EFFORTS, contextLimit: 1_000_000, outputLimit: 128_000 } as const
const OLDER = { thinking: 'enabled' as const, efforts: [], contextLimit: 200_000, outputLimit: 64_000 }
const MODELS: ServedModel[] = [
  { id: 'claude-opus-5-6', name: 'Claude Opus 5.6', ...CURRENT },
  { id: 'claude-sonnet-5-6', name: 'Claude Sonnet 5.6', ...CURRENT },
  { id: 'claude-haiku-4-5', name: 'Claude Haiku 4.5', ...OLDER },
]

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

type Failure = NonNullable<ScriptedReply['plan']['failure']>

function sendJson(response: ServerResponse, status: number, value: object, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value))
}

function sendError(response: ServerResponse, { status, message, retryAfter, errorCode }: Failure) {
  const type = ERROR_TYPES[status] ?? 'api_error'
  const error = { type, message: message ?? type, details: errorCode && { error_code: errorCode } }
  sendJson(response, status, { type: 'error', error }, retryAfter === undefined ? {} : { 'retry-after': retryAfter })
}

function listingOf({ id, name, thinking, efforts, contextLimit, outputLimit }: ServedModel) {
  const flags = (names: string[], on: string[]) =>
    Object.fromEntries(names.map((flag) => [flag, { supported: on.includes(flag) }]))
  const capabilities = {
    thinking: { supported: true, types: flags(['adaptive', 'enabled', 'disabled', 'between_tools'], [thinking]) },
    effort: { supported: efforts.length > 0, ...flags(EFFORTS, efforts) },
  }
  const limits = { max_input_tokens: contextLimit, max_tokens: outputLimit }
  return { type: 'model', id, display_name: name, lifecycle: 'active', ...limits, capabilities }
}

const textOf = (content: Block['content']): string =>
  blocksOf(content)
    .map((block) => block.text ?? textOf(block.content))
    .join('\n')

function requestOf(body: RequestBody): ApiRequest {
  const since = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  const blocks = since.flatMap(({ content }) => blocksOf(content))
  const results = blocks
    .filter(({ type }) => type === 'tool_result')
    .map(({ tool_use_id, content, is_error }) => ({ id: tool_use_id!, text: textOf(content), isError: !!is_error }))
  return { body, told: textOf(blocks), results }
}

export type ScriptedApi = Awaited<ReturnType<typeof startScriptedApi>>

export async function startScriptedApi({ key = 'sk-ant-scripted', listsModels = true } = {}) {
  const models = structuredClone(MODELS)
  const queue: ScriptedReply[] = []
  const requests: ApiRequest[] = []
  const refusals: string[] = []
  const issued = new Map<string, Block[]>()
  const cached = new Set<string>()
  const paused = new Set<string>()

  function enqueue(plan: ScriptedReply['plan']) {
    const reply = new ScriptedReply(plan)
    queue.push(reply)
    return reply
  }

  function dequeue(request: ApiRequest) {
    const index = queue.findIndex(({ plan }) => plan.matches?.(request) ?? true)
    return index < 0 ? new ScriptedReply({ blocks: blocksOf('Done.') }) : queue.splice(index, 1)[0]
  }

  async function answer(body: RequestBody, response: ServerResponse) {
    const model = models.find(({ id }) => id === body.model)
    if (!model) return sendError(response, { status: 404, message: `model: ${body.model}` })
    const prefixes = prefixesOf(body)
    const { digest, tokens } = prefixes.at(-1)!
    const fault = faultOf(body, model, issued, paused.has(prefixes.at(-2)?.digest ?? ''))
    if (fault) refusals.push(fault)
    const message = fault ?? (tokens > model.contextLimit ? `prompt is too long: ${tokens} tokens` : undefined)
    if (message) return sendError(response, { status: 400, message })

    const request = requestOf(body)
    const reply = dequeue(request)
    const { blocks, failure, inputTokens = tokens, stopReason } = reply.plan
    requests.push(request)
    reply.arrive(request)
    if (failure) return sendError(response, failure)

    // Current models always think, and the signature is what holds later requests to an append-only history.
    const thought = blocks.length === 0 || blocks[0].type === 'thinking' ? blocks : [thinking(''), ...blocks]
    const isShown = body.thinking?.display === 'summarized' || model.thinking === 'enabled'
    const content = thought.map((block) => {
      if (block.type !== 'thinking') return block
      const text = isShown ? block.thinking : ''
      return { ...block, thinking: text, signature: signatureOf(digest, text) }
    })
    for (const { id } of content) if (id) issued.set(id, content)
    if (stopReason === 'pause_turn') paused.add(digest)

    const read = Math.min(inputTokens, prefixes.findLast((prefix) => cached.has(prefix.digest))?.tokens ?? 0)
    const written = body.cache_control ? inputTokens - read : 0
    if (body.cache_control) cached.add(digest)
    const usage = {
      input_tokens: inputTokens - read - written,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written,
    }
    await reply.stream(response, { model: model.id, content, usage })
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { pathname } = new URL(request.url!, 'http://127.0.0.1')
    if (request.headers.authorization !== `Bearer ${key}`) return sendError(response, { status: 401 })
    if (pathname === '/v1/messages') return answer((await json(request)) as RequestBody, response)
    if (pathname !== '/v1/models' || !listsModels) return sendError(response, { status: 404 })
    sendJson(response, 200, { data: models.map(listingOf), has_more: false })
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      // A client that stops in mid-request is no fault.
      if (request.complete) refusals.push(String(error))
      response.destroy()
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  return {
    url,
    key,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key },
    /** What is served. A test may change it. */
    models,
    /** Every request that was well formed, oldest first. */
    requests,
    /** Why each malformed request was answered with 400. A test should find this empty. */
    refusals,
    /** Queues one reply, made of text, `thinking(…)` and `call(…)`. With none queued the answer is "Done.". */
    reply: (...parts: (string | Block)[]) =>
      enqueue({ blocks: parts.flatMap((part) => (typeof part === 'string' ? blocksOf(part) : [part])) }),
    /** Queues an HTTP error. `retryAfter` is in seconds. */
    fail: (status: number, details: Omit<Failure, 'status'> = {}) =>
      enqueue({ blocks: [], failure: { status, ...details } }),
    /** How many queued replies nobody has asked for yet. */
    unused: () => queue.length,
    async close() {
      if (!server.listening) return
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
