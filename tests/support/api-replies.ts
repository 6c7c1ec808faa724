// A scripted reply, and how it is written to the wire.
import { randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { setTimeout as delay } from 'node:timers/promises'
import type { Block, RequestBody } from './api-rules'

export interface ApiRequest {
  body: RequestBody
  /** All the text that came since the model last spoke: the prompt, tool results and notices. */
  told: string
  /** The results of the previous reply's tool calls, in order. */
  results: { id: string; text: string; isError: boolean }[]
}

export const thinking = (text: string): Block => ({ type: 'thinking', thinking: text })

/** A string as `input` is sent as it is, to script malformed JSON. */
export const call = (name: string, input: object | string): Block & { id: string } => ({
  type: 'tool_use',
  id: `toolu_${randomUUID().replaceAll('-', '')}`,
  name,
  input,
})

function deferred<Value = void>() {
  let resolve!: (value: Value) => void
  return { promise: new Promise<Value>((settle) => (resolve = settle)), resolve }
}

interface Plan {
  blocks: Block[]
  failure?: { status: number; message?: string; retryAfter?: number; errorCode?: string }
  matches?: (request: ApiRequest) => boolean
  stopReason?: string
  explanation?: string
  inputTokens?: number
  wordDelayMs?: number
  hold?: 'start' | 'end'
  breaks?: 'overloaded' | 'dropped' | 'closed'
}

export class ScriptedReply {
  readonly plan: Plan
  readonly #arrival = deferred<ApiRequest>()
  readonly #release = deferred()

  /** The request that this reply answers, once it has arrived. */
  readonly request = this.#arrival.promise
  readonly release = this.#release.resolve
  readonly arrive = this.#arrival.resolve

  constructor(plan: Plan) {
    this.plan = plan
  }

  #with(change: Partial<Plan>) {
    Object.assign(this.plan, change)
    return this
  }

  /** Streams word by word. */
  slowly = (wordDelayMs = 20) => this.#with({ wordDelayMs })
  /** Until `release()`, keeps the stream open after its content or, with 'start', sends nothing. */
  held = (hold: 'start' | 'end' = 'end') => this.#with({ hold })
  stoppedBy = (stopReason: string, explanation?: string) => this.#with({ stopReason, explanation })
  /** After its content the stream gets an error event, loses its socket, or just ends. */
  broken = (breaks: Plan['breaks'] = 'dropped') => this.#with({ breaks })
  /** Reports the request as this large. */
  counting = (inputTokens: number) => this.#with({ inputTokens })
  /** Answers only a request that passes, or whose first message holds the text: for agents that run at once. */
  when = (test: string | ((request: ApiRequest) => boolean)) =>
    this.#with({
      matches: typeof test === 'string' ? ({ body }) => JSON.stringify(body.messages[0]).includes(test) : test,
    })

  async stream(response: ServerResponse, message: { model: string; content: Block[]; usage: object }) {
    const { hold, wordDelayMs, breaks, explanation } = this.plan
    const { content, model, usage } = message
    const send = (type: string, fields: object = {}) =>
      new Promise((sent) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`, sent))

    if (hold === 'start') await this.#release.promise
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const head = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model, stop_reason: null }
    await send('message_start', { message: { ...head, content: [], usage: { ...usage, output_tokens: 1 } } })
    for (const [index, block] of content.entries()) {
      const [empty, deltas] = piecesOf(block, wordDelayMs !== undefined)
      await send('content_block_start', { index, content_block: empty })
      for (const delta of deltas) {
        if (response.destroyed) return
        await send('content_block_delta', { index, delta })
        if (wordDelayMs) await delay(wordDelayMs)
      }
      await send('content_block_stop', { index })
    }
    if (hold === 'end') await this.#release.promise

    if (breaks === 'dropped') return void response.destroy()
    if (breaks === 'overloaded') await send('error', { error: { type: 'overloaded_error', message: 'Overloaded' } })
    if (!breaks) {
      const stop_reason = this.plan.stopReason ?? (content.some(({ id }) => id) ? 'tool_use' : 'end_turn')
      const stop_details = explanation ? { type: 'refusal', category: null, explanation } : null
      const output_tokens = Math.ceil(JSON.stringify(content).length / 4)
      await send('message_delta', { delta: { stop_reason, stop_details }, usage: { output_tokens } })
      await send('message_stop')
    }
    response.end()
  }
}

/** A block as it starts, and the deltas that complete it. */
function piecesOf(block: Block, byWord: boolean): [Block, object[]] {
  const split = (text = '') => (byWord ? text.split(/(?<=\s)(?=\S)/) : [text]).filter(Boolean)
  switch (block.type) {
    case 'text':
      return [{ ...block, text: '' }, split(block.text).map((text) => ({ type: 'text_delta', text }))]
    case 'thinking': {
      const deltas = split(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking }))
      const signed = { type: 'signature_delta', signature: block.signature }
      return [{ ...block, thinking: '', signature: '' }, [...deltas, signed]]
    }
    case 'tool_use': {
      const json = typeof block.input === 'string' ? block.input : JSON.stringify(block.input)
      return [{ ...block, input: {} }, split(json).map((partial_json) => ({ type: 'input_json_delta', partial_json }))]
    }
    default:
      return [block, []]
  }
}
