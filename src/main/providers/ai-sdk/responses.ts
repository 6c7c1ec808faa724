// OpenAI's Responses API. Nothing is stored at the service: its reasoning comes encrypted, and is sent back.
import { createOpenAI } from '@ai-sdk/openai'
import type { Fetch } from '../../network/fetch'
import { isRecord } from '../call-input'
import type { Endpoint } from '../endpoint'
import { listOpenAiModels } from '../listing'
import { ModelError, type Model, type ModelReply, type ModelRequest, type ReplyOptions } from '../model'
import { effortOf, exchange, NO_KEY, streamFetchAt } from './exchange'
import { promptOf } from './prompt'

/** Only a refusal tells that an organisation may see no summaries, or that a model does not reason. */
const REFUSALS = {
  summaries: /reasoning.summar/i,
  reasoning: /encrypted content is not supported|unsupported parameter: .reasoning/i,
}

export function openResponses(endpoint: Endpoint, fetch: Fetch): Model {
  const provider = createOpenAI({ baseURL: endpoint.baseUrl, apiKey: NO_KEY, fetch: streamFetchAt(endpoint, fetch) })
  const refused = new Set<string>()

  async function send(request: ModelRequest, options: ReplyOptions): Promise<ModelReply> {
    const { model, system, messages } = request
    const reasons = model.thinking !== 'none' && !refused.has(`reasoning ${model.id}`)
    const reasoningSummary = refused.has(`summaries ${model.id}`) ? undefined : 'auto'
    const openai = {
      store: false,
      forceReasoning: reasons,
      ...(reasons && { reasoningSummary, reasoningEffort: effortOf(request) }),
    }
    let isIncomplete = false
    const call = {
      model: provider.responses(model.id),
      prompt: promptOf(system, messages, true),
      providerOptions: { openai },
      // A strict tool gets a value for each of its optional parameters.
      strict: false as const,
      onChunk: (chunk: unknown) => void (isIncomplete ||= isRecord(chunk) && chunk.type === 'response.incomplete'),
    }
    const reply = await exchange(endpoint, request, call, options)
    // For a reason that it does not know, the library takes an incomplete reply with a call for a whole one.
    return isIncomplete && reply.stopReason !== 'refusal' ? { ...reply, stopReason: 'max_tokens' } : reply
  }

  async function reply(request: ModelRequest, options: ReplyOptions): Promise<ModelReply> {
    try {
      return await send(request, options)
    } catch (error) {
      const said = error instanceof ModelError && error.failure === 'refused' ? error.message : ''
      const [what] = Object.entries(REFUSALS).find(([, wording]) => wording.test(said)) ?? []
      if (!what || refused.has(`${what} ${request.model.id}`)) throw error
      refused.add(`${what} ${request.model.id}`)
      return reply(request, options)
    }
  }

  return { reply, list: () => listOpenAiModels(endpoint, fetch) }
}
