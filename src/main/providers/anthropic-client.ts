import type { Anthropic } from '@anthropic-ai/sdk'
import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client'
import { NotFoundError } from '@anthropic-ai/sdk/core/error'
import { Messages } from '@anthropic-ai/sdk/resources/messages/messages'
import { Models } from '@anthropic-ai/sdk/resources/models'
import { baseUrlSchema, effortSchema } from '../../shared/settings-schema'
import type { Fetch } from '../network/fetch'
import { headersOf, type AnthropicAccess } from './anthropic-access'
import { modelErrorOf } from './anthropic-errors'
import { readReply } from './anthropic-stream'
import { fetchAt, type Endpoint } from './endpoint'
import { traitsFromId, withContext } from './known-models'
import { ModelError, type Model, type ModelRequest, type ModelTraits } from './model'

const THINKING_BUDGET = 16_000
const FIRST_BYTE_TIMEOUT_MS = 120_000
const LIST_TIMEOUT_MS = 10_000
const CACHED = { type: 'ephemeral' } as const

function thinkingOf({ thinking, outputLimit }: ModelTraits): Anthropic.ThinkingConfigParam | undefined {
  // Unless asked for a summary, the newest models hide their notes between tool calls.
  if (thinking === 'adaptive') return { type: 'adaptive', display: 'summarized' }
  if (thinking === 'budget') return { type: 'enabled', budget_tokens: Math.min(THINKING_BUDGET, outputLimit >> 1) }
  return undefined
}

function bodyOf(request: ModelRequest): Anthropic.MessageCreateParamsStreaming {
  const { model, effort, system, tools, messages } = request
  return {
    model: model.id,
    max_tokens: model.outputLimit,
    stream: true,
    thinking: thinkingOf(model),
    output_config: effort && model.efforts.includes(effort) ? { effort } : undefined,
    // One mark follows the end of the conversation. The other lets a new or compacted one reuse tools and system.
    cache_control: CACHED,
    system: [{ type: 'text', text: system, cache_control: CACHED }],
    tools,
    messages,
  }
}

async function traitsOf(entry: Anthropic.ModelInfo): Promise<ModelTraits> {
  const { contextInEntry } = await import('./listing')
  const { id, display_name, max_input_tokens, max_tokens, capabilities } = entry
  const guessed = withContext(traitsFromId(id), max_input_tokens || contextInEntry(entry))
  const traits = { ...guessed, name: display_name || guessed.name, outputLimit: max_tokens || guessed.outputLimit }
  // Another server may mean something else by that word.
  if (!capabilities?.thinking) return traits
  const { adaptive, enabled } = capabilities.thinking.types
  return {
    ...traits,
    thinking: adaptive.supported ? 'adaptive' : enabled.supported ? 'budget' : 'none',
    efforts: effortSchema.options.filter((effort) => capabilities.effort[effort]?.supported),
  }
}

export function openConnection(baseURL: string, access: AnthropicAccess, fetch: Fetch): Model {
  if (!baseUrlSchema.safeParse(baseURL).success) {
    throw new ModelError('refused', 'The endpoint is not an http or https URL. Check ANTHROPIC_BASE_URL.')
  }
  const credentials = { apiKey: access.key || null, authToken: access.key ? null : access.token }
  return connect({ ...credentials, baseURL, fetch, defaultHeaders: headersOf(access, new URL(baseURL).origin) })
}

/** For a provider from the settings. */
export function openNamedConnection(endpoint: Endpoint, fetch: Fetch): Model {
  const { name, key, baseUrl } = endpoint
  // Given no key, the SDK would look for one on this computer. `fetchAt` sets the header, or takes it out.
  const client = {
    apiKey: 'none',
    authToken: null,
    // The SDK adds the version itself.
    baseURL: baseUrl.replace(/\/v1$/, ''),
    defaultHeaders: headersOf({ key }, new URL(baseUrl).origin),
    fetch: fetchAt(endpoint, fetch),
  }
  const connection = connect(client, name)
  return {
    ...connection,
    list: async () => (await import('./listing')).withLoadedSizes(await connection.list(), endpoint, fetch),
  }
}

type ConnectionOptions = ClientOptions & { baseURL: string; defaultHeaders: Record<string, string> }

function connect(options: ConnectionOptions, provider?: string): Model {
  const { origin } = new URL(options.baseURL)
  // Stet does its own retrying, so that the person sees it. The SDK's logs and traces could hold file contents.
  const client = new BaseAnthropic({
    ...options,
    // The first `Headers` loads Node's fetch, which is slow, and so should happen while the turn still waits for git.
    defaultHeaders: new Headers(options.defaultHeaders),
    // A redirect would take the conversation to another host.
    fetchOptions: { redirect: 'manual' },
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
  })
  // Naming the two resources leaves the rest of the SDK, which is most of it, out of the bundle.
  const api = { messages: new Messages(client), models: new Models(client) }

  return {
    async reply(request, { signal, onProgress, onData }) {
      let isMidStream = false
      try {
        const events = await api.messages.create(bodyOf(request), { signal, timeout: FIRST_BYTE_TIMEOUT_MS })
        isMidStream = true
        return await readReply(events, { onProgress, onData })
      } catch (error) {
        signal.throwIfAborted()
        throw modelErrorOf(error, { origin, provider, model: request.model.id, isMidStream })
      }
    },
    async list() {
      try {
        const models: ModelTraits[] = []
        for await (const model of api.models.list({ limit: 100 }, { timeout: LIST_TIMEOUT_MS })) {
          models.push(await traitsOf(model))
        }
        return models
      } catch (error) {
        if (error instanceof NotFoundError) return []
        throw modelErrorOf(error, { origin, provider })
      }
    },
  }
}
