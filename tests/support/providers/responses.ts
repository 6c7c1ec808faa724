// OpenAI's Responses API, for a client that has it store nothing.
import { randomUUID } from 'node:crypto'
import { extraKey, functionsFault, halves, isObjectJson, jsonOf, signature } from './dialect'
import type { Dialect, Json, ServedModel } from './dialect'

function itemFault(item: Json, index: number, input: Json[], model: ServedModel) {
  const [before, after] = [input[index - 1], input[index + 1]]
  if (item.type === 'item_reference') return 'Items are not persisted when store is false'
  if (item.type === 'reasoning') {
    if (item.encrypted_content !== signature(model, item.id)) return 'invalid_encrypted_content'
    if (!after || after.role === 'user') return `${item.id} was provided without its required following item`
  }
  if (item.role === 'assistant' && item.id) {
    if (before?.type !== 'reasoning') return `${item.id} was provided without its required reasoning item`
    if (!item.phase) return `${item.id} has lost its phase`
  }
  const hasPartner = (type: string) => input.some((other) => other.type === type && other.call_id === item.call_id)
  if (item.type === 'function_call_output' && !hasPartner('function_call')) return 'No tool call found for an output'
  if (item.type !== 'function_call') return undefined
  if (!hasPartner('function_call_output')) return `No tool output found for ${item.call_id}`
  if (item.call_id.length > 64 || !isObjectJson(item.arguments)) return `input[${index}] is not a valid call`
  if (!/^[\w-]{1,64}$/.test(item.name)) return `The name ${item.name} does not match the pattern`
}

export const responses: Dialect = {
  base: '/v1',
  keyOf: (headers) => headers.authorization?.replace('Bearer ', ''),
  modelOf: (path, body) => (path === '/responses' ? body.model : undefined),
  list: (models) => ({ data: [{ id: 'text-embedding-3-small' }, ...models.map(({ id }) => ({ id }))] }),
  wrongKey: { status: 401, body: { error: { message: 'Incorrect API key provided', code: 'invalid_api_key' } } },
  overflow: () => ({
    error: { message: 'Your input exceeds the context window of this model.', code: 'context_length_exceeded' },
  }),

  faultOf(body, model) {
    const extra = extraKey(body, 'model input tools stream store include reasoning')
    if (extra) return `Unknown parameter: ${extra}`
    if (body.store !== false) return 'This organisation lets nothing be stored'
    if (body.tools?.some(({ strict }: Json) => strict !== false)) return 'A strict schema must require every property'
    return (
      functionsFault(body.tools ?? []) ??
      body.input.map((item: Json, index: number) => itemFault(item, index, body.input, model)).find(Boolean)
    )
  },

  chunksOf({ thinking, text, calls = [], end }, model, inputTokens) {
    const events: Json[] = [{ type: 'created', response: { id: 'resp_1', created_at: 1, model: model.id } }]
    let output_index = 0
    function output(item: Json, deltas: object[], done: object) {
      const at = { item_id: item.id, output_index: output_index++ }
      events.push({ type: 'output_item.added', ...at, item }, ...deltas.map((delta) => ({ ...at, ...delta })))
      events.push({ type: 'output_item.done', ...at, item: { ...item, ...done } })
    }
    const id = `rs_${randomUUID()}`
    const summary = halves(thinking).map((delta) => ({ type: 'reasoning_summary_text.delta', summary_index: 0, delta }))
    output({ type: 'reasoning', id, encrypted_content: 'unfinished' }, summary, {
      encrypted_content: signature(model, id),
    })
    if (text) {
      const item = {
        type: 'message',
        id: `msg_${randomUUID()}`,
        phase: calls.length > 0 ? 'commentary' : 'final_answer',
      }
      output(
        item,
        halves(text).map((delta) => ({ type: 'output_text.delta', delta })),
        {},
      )
    }
    for (const { name, input, id: call_id = `call_${randomUUID()}` } of calls) {
      const deltas = halves(jsonOf(input)).map((delta) => ({ type: 'function_call_arguments.delta', delta }))
      const item = { type: 'function_call', id: `fc_${randomUUID()}`, call_id, name, arguments: '' }
      output(item, deltas, { arguments: jsonOf(input), status: 'completed' })
    }
    const usage = { input_tokens: inputTokens, output_tokens: 7, input_tokens_details: { cached_tokens: 3 } }
    if (!end) events.push({ type: 'completed', response: { usage } })
    if (end === 'length')
      events.push({ type: 'incomplete', response: { usage, incomplete_details: { reason: 'max_output_tokens' } } })
    return events.map((event) => ({ ...event, type: `response.${event.type}` }))
  },
}
