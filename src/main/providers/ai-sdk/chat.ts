// OpenAI's Chat Completions, as many servers speak it.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import type { JSONObject, LanguageModelV3Message } from '@ai-sdk/provider'
import type { Fetch } from '../../network/fetch'
import { isRecord } from '../call-input'
import type { Endpoint } from '../endpoint'
import { listOpenAiModels } from '../listing'
import { ModelError, type Model, type ModelReply } from '../model'
import { effortOf, exchange, streamFetchAt } from './exchange'
import { promptOf, type PromptReply } from './prompt'

/** Gemini's signatures arrive under the provider's name, and are sent back only from under this one. */
const PROVIDER_NAME = 'google'
/** They refuse a call that comes with no reasoning, such as one that another model made. */
const DEMANDS_REASONING = /deepseek|kimi/i
/** They refuse a user's message straight after a tool's. */
const DEMANDS_TURNS = /[a-z]{2}stral|mixtral|pixtral/i

/** What the library passes over in a reply's chunks. */
class ChunkNotes {
  readonly #finishes = new Set<unknown>()
  readonly #details: Record<string, unknown>[] = []
  readonly #reasoning = { reasoning_content: '', reasoning: '' }

  readonly take = (chunk: unknown): void => {
    const choice: unknown = isRecord(chunk) && Array.isArray(chunk.choices) ? chunk.choices[0] : undefined
    if (!isRecord(choice)) return
    this.#finishes.add(choice.finish_reason)
    const delta = isRecord(choice.delta) ? choice.delta : {}
    if (typeof delta.reasoning_content === 'string') this.#reasoning.reasoning_content += delta.reasoning_content
    else if (typeof delta.reasoning === 'string') this.#reasoning.reasoning += delta.reasoning
    for (const detail of [delta.reasoning_details].flat().filter(isRecord)) this.#addDetail(detail)
  }

  /** OpenRouter streams each detail in pieces, with its signature in the last, and wants it back whole. */
  #addDetail(piece: Record<string, unknown>): void {
    const last = this.#details.at(-1)
    const field = piece.type === 'reasoning.text' ? 'text' : piece.type === 'reasoning.summary' ? 'summary' : undefined
    if (!field || !last || last.type !== piece.type || last.index !== piece.index || last.signature) {
      this.#details.push({ ...piece })
      return
    }
    const whole = [last[field], piece[field]].filter((text) => typeof text === 'string').join('')
    Object.assign(last, Object.fromEntries(Object.entries(piece).filter(([, value]) => value)), { [field]: whole })
  }

  /** A server may finish twice, and the second time does not undo the first. */
  complete(reply: ModelReply): ModelReply {
    if (this.#finishes.has('error')) throw new ModelError('busy', 'The reply broke off.')
    // Reasoning goes back in the field that it came in, since servers refuse the other.
    const fields = this.#details.length > 0 ? { reasoning_details: this.#details } : this.#reasoning
    const openaiCompatible = Object.fromEntries(Object.entries(fields).filter(([, value]) => value))
    return {
      ...reply,
      stopReason: this.#finishes.has('length') ? 'max_tokens' : reply.stopReason,
      provenance: Object.keys(openaiCompatible).length > 0 ? { opaque: { openaiCompatible } } : {},
    }
  }
}

function replyFor(model: string, { content, providerOptions }: PromptReply): PromptReply {
  const demanded: JSONObject = DEMANDS_REASONING.test(model) ? { reasoning_content: '' } : {}
  return {
    role: 'assistant',
    content: content.filter(({ type }) => type !== 'reasoning'),
    providerOptions: { openaiCompatible: providerOptions?.openaiCompatible ?? demanded },
  }
}

const fittedTo = (model: string, prompt: LanguageModelV3Message[]): LanguageModelV3Message[] =>
  prompt.flatMap((message, index): LanguageModelV3Message[] => {
    if (message.role === 'assistant') return [replyFor(model, message)]
    const needsTurn = message.role === 'user' && prompt[index - 1]?.role === 'tool' && DEMANDS_TURNS.test(model)
    return needsTurn ? [{ role: 'assistant', content: [{ type: 'text', text: '…' }] }, message] : [message]
  })

export function openChat(endpoint: Endpoint, fetch: Fetch): Model {
  const provider = createOpenAICompatible({
    name: PROVIDER_NAME,
    baseURL: endpoint.baseUrl,
    includeUsage: true,
    fetch: streamFetchAt(endpoint, fetch),
  })
  return {
    list: () => listOpenAiModels(endpoint, fetch),
    async reply(request, options) {
      const { model, system, messages } = request
      const notes = new ChunkNotes()
      const own = {
        reasoningEffort: effortOf(request),
        ...(model.cachesOnRequest && { cache_control: { type: 'ephemeral' } }),
      }
      const call = {
        model: provider.chatModel(model.id),
        prompt: fittedTo(model.id, promptOf(system, messages, false)),
        providerOptions: { [PROVIDER_NAME]: own },
        onChunk: notes.take,
      }
      return notes.complete(await exchange(endpoint, request, call, options))
    },
  }
}
