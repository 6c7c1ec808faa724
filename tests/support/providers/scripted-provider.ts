// Another API than Anthropic's on loopback, with queued replies in place of a model. It works under Vitest and Playwright.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { chat } from './chat'
import type { Json, Script, ServedModel } from './dialect'
import { gemini } from './gemini'
import { responses } from './responses'

const DIALECTS = { 'openai-chat': chat, 'openai-responses': responses, gemini }
const USUAL_MODELS = {
  'openai-chat': 'deepseek-coder',
  'openai-responses': 'house-reasoner',
  gemini: 'gemini-3.5-flash',
}

export type OtherApi = keyof typeof DIALECTS
export const OTHER_APIS = Object.keys(DIALECTS) as OtherApi[]

type Queued = Script & { chunks?: object[]; failure?: { status: number; body: object | string; headers?: object } }

function send(response: ServerResponse, status: number, body: object | string, headers = {}) {
  const [type, content] = typeof body === 'string' ? ['text/html', body] : ['application/json', JSON.stringify(body)]
  response.writeHead(status, { 'content-type': type, ...headers }).end(content)
}

export type ScriptedProvider = Awaited<ReturnType<typeof startScriptedProvider>>

/** With no `key`, it refuses a request that brings one. */
export async function startScriptedProvider(
  api: OtherApi,
  { key, model = USUAL_MODELS[api] }: { key?: string; model?: string } = {},
) {
  const dialect = DIALECTS[api]
  const models: ServedModel[] = [{ id: model, context: 131_072 }]
  const pages: Record<string, () => object> = { [`${dialect.base}/models`]: () => dialect.list(models) }
  const queue: Queued[] = []
  const requests: { body: Json; headers: Json; sent: string }[] = []
  const refusals: string[] = []
  const allHeaders: Json[] = []

  async function answer(id: string, sent: string, { headers }: IncomingMessage, response: ServerResponse) {
    const [body, served] = [JSON.parse(sent), models.find((each) => each.id === id)]
    if (!served) return send(response, 404, { error: { message: `model "${id}" not found` } })
    const fault = dialect.faultOf(body, served)
    if (fault) refusals.push(fault)
    if (fault) return send(response, 400, { error: { code: 400, message: fault } })
    if (served.takesImages === false && sent.includes('image/'))
      return send(response, 500, { error: { message: 'image input is not supported - hint: provide the mmproj' } })
    const tokens = Math.ceil(sent.length / 4)
    if (tokens > served.context) return send(response, 400, dialect.overflow(served, tokens))

    requests.push({ body, headers, sent })
    const { failure, chunks, ...script } = queue.shift() ?? { text: 'Done.' }
    if (failure) return send(response, failure.status, failure.body, failure.headers)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const chunk of chunks ?? dialect.chunksOf(script, served, tokens)) {
      await new Promise((written) => response.write(`data: ${JSON.stringify(chunk)}\n\n`, written))
    }
    if (script.end === 'dropped') response.destroy()
    else if (script.end !== 'held')
      response.end(api === 'openai-chat' && script.end !== 'closed' ? 'data: [DONE]\n\n' : undefined)
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { pathname } = new URL(request.url!, 'http://127.0.0.1')
    const sent = await text(request)
    allHeaders.push(request.headers)
    if (dialect.keyOf(request.headers) !== key) return send(response, dialect.wrongKey.status, dialect.wrongKey.body)
    if (pathname in pages) return send(response, 200, pages[pathname]())
    const id =
      sent &&
      pathname.startsWith(dialect.base) &&
      dialect.modelOf(pathname.slice(dialect.base.length), JSON.parse(sent))
    return id ? answer(id, sent, request, response) : send(response, 404, 'Not found')
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      if (request.complete) refusals.push(String(error))
      response.destroy()
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}${dialect.base}`

  return {
    setting: { api, baseUrl },
    model,
    /** What is served, and the JSON at each other path. A test may change both. */
    models,
    pages,
    /** Every request for a reply that was well formed, oldest first. */
    requests,
    /** Of every request of any kind. */
    allHeaders,
    last: () => requests.at(-1)!,
    /** Why each malformed request was answered with 400. A test should find this empty. */
    refusals,
    /** With none queued the answer is "Done.". */
    reply: (...scripts: Script[]) => void queue.push(...scripts),
    /** Queues a stream of exactly these chunks. */
    stream: (...chunks: object[]) => void queue.push({ chunks }),
    /** A string as `body` is sent as a page. */
    fail: (status: number, body: object | string, headers?: object) =>
      void queue.push({ failure: { status, body, headers } }),
    async close() {
      if (!server.listening) return
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
