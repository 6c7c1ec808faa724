// Which models a server has, and how large their context is. Each kind of server says that in its own way.
import { z } from 'zod'
import { isLocalAddress } from '../../shared/provider-settings'
import type { Fetch } from '../network/fetch'
import { answerOf } from './ai-sdk/answers'
import { fetchAt, type Endpoint } from './endpoint'
import { failureOfAnswer, failureOfConnection } from './failures'
import { guessTraits, USUAL_EFFORTS, withContext } from './known-models'
import { ModelError, type ModelTraits } from './model'

const TIMEOUT_MS = 10_000
const MOST_PAGES = 10
const NOT_FOR_CHAT =
  /embed|whisper|\btts\b|dall-e|moderation|transcribe|realtime|\baudio\b|\bimage\b|^(sora|davinci|babbage)/

/** A field that a server gives another meaning is passed over. */
const maybe = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined)
const size = maybe(z.number().int().positive())
const words = maybe(z.array(z.string()))
const perMillion = z.coerce
  .number()
  .nonnegative()
  .transform((perToken) => perToken * 1_000_000)
const pricingSchema = z
  .object({
    prompt: perMillion,
    completion: perMillion,
    input_cache_read: perMillion.optional(),
    input_cache_write: perMillion.optional(),
  })
  .transform(({ prompt, completion, input_cache_read = prompt, input_cache_write = prompt }) => ({
    inputTokens: prompt,
    outputTokens: completion,
    cacheReadTokens: input_cache_read,
    cacheWriteTokens: input_cache_write,
  }))

const entrySchema = z.object({
  id: z.string(),
  name: maybe(z.string()),
  created: maybe(z.number()),
  // llama.cpp
  meta: maybe(z.object({ n_ctx: size })),
  // vLLM
  max_model_len: size,
  // OpenRouter
  top_provider: maybe(z.object({ context_length: size })),
  context_length: size,
  supported_parameters: words,
  pricing: maybe(pricingSchema),
  architecture: maybe(z.object({ input_modalities: words })),
  // Groq and Mistral
  context_window: size,
  max_context_length: size,
})
type Entry = z.infer<typeof entrySchema>

const geminiPageSchema = z.object({
  models: z
    .array(
      z.object({
        name: z.string(),
        displayName: maybe(z.string()),
        inputTokenLimit: size,
        supportedGenerationMethods: words,
      }),
    )
    .default([]),
  nextPageToken: maybe(z.string()),
})
const ollamaSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) })
const lmStudioSchema = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: size }) })),
    }),
  ),
})

const sizeOf = (entry: Entry): number | undefined =>
  entry.meta?.n_ctx ??
  entry.max_model_len ??
  entry.top_provider?.context_length ??
  entry.context_length ??
  entry.context_window ??
  entry.max_context_length

export const contextInEntry = (entry: unknown): number | undefined => sizeOf(entrySchema.parse(entry))

function traitsOfEntry({ api }: Endpoint, entry: Entry): ModelTraits {
  const { id, name, supported_parameters: parameters, architecture } = entry
  const traits = withContext(guessTraits(api, id), sizeOf(entry))
  return {
    ...traits,
    name: name || traits.name,
    ...(parameters && { efforts: parameters.includes('reasoning') ? USUAL_EFFORTS : [] }),
    ...(architecture && { takesPdfs: architecture.input_modalities?.includes('file') }),
    // Other services have a field of that name, in other units.
    ...(entry.top_provider && entry.pricing && { price: entry.pricing }),
    cachesOnRequest: entry.top_provider !== undefined && id.startsWith('anthropic/'),
  }
}

/** Undefined where the server has no such page. */
async function read<Value>(
  url: string,
  schema: z.ZodType<Value>,
  endpoint: Endpoint,
  fetch: Fetch,
): Promise<Value | undefined> {
  const target = { origin: new URL(url).origin, provider: endpoint.name }
  const signal = AbortSignal.timeout(TIMEOUT_MS)
  try {
    const response = await fetchAt(endpoint, fetch)(url, { signal })
    const body = await response.text()
    if (response.status === 404 || response.status === 405) return undefined
    if (!response.ok) throw failureOfAnswer(answerOf(body, response.status, response.headers), target)
    const { data } = schema.safeParse(body.trimStart().startsWith('{') ? JSON.parse(body) : undefined)
    if (data) return data
    throw new ModelError('refused', `${url} is not a list of models. Check the address and the kind of API.`)
  } catch (error) {
    if (signal.aborted) throw new ModelError('unreachable', `${target.origin} did not answer in time.`)
    throw failureOfConnection(error, target)
  }
}

/** Ollama and LM Studio know a model's context only while it is loaded, and say it on a page of their own. */
export async function withLoadedSizes(models: ModelTraits[], endpoint: Endpoint, fetch: Fetch): Promise<ModelTraits[]> {
  if (!isLocalAddress(endpoint.baseUrl) || !models.some((model) => model.isContextAssumed)) return models
  const ask = <Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> =>
    read(`${endpoint.baseUrl.replace(/\/v1$/, '')}${path}`, schema, endpoint, fetch).catch((error: unknown) => {
      // Any other server may answer anything here.
      if (error instanceof ModelError) return undefined
      throw error
    })
  const [ollama, lmStudio] = await Promise.all([ask('/api/ps', ollamaSchema), ask('/api/v1/models', lmStudioSchema)])
  const sizes = new Map(ollama?.models.map(({ name, context_length }) => [name, context_length]))
  for (const { key, loaded_instances: instances } of lmStudio?.models ?? []) {
    sizes.set(key, instances[0]?.config.context_length)
    for (const { id, config } of instances) sizes.set(id, config.context_length)
  }
  return models.map((model) => withContext(model, sizes.get(model.id)))
}

export async function listOpenAiModels(endpoint: Endpoint, fetch: Fetch): Promise<ModelTraits[]> {
  const page = await read(
    `${endpoint.baseUrl}/models`,
    z.object({ data: z.array(entrySchema).nullable() }),
    endpoint,
    fetch,
  )
  const models = (page?.data ?? [])
    .filter(({ id, supported_parameters: parameters }) => parameters?.includes('tools') ?? !NOT_FOR_CHAT.test(id))
    .sort((a, b) => (b.created ?? 0) - (a.created ?? 0))
    .map((entry) => traitsOfEntry(endpoint, entry))
  return withLoadedSizes(models, endpoint, fetch)
}

export async function listGeminiModels(endpoint: Endpoint, fetch: Fetch): Promise<ModelTraits[]> {
  const models: ModelTraits[] = []
  const query = new URLSearchParams({ pageSize: '1000' })
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await read(`${endpoint.baseUrl}/models?${query.toString()}`, geminiPageSchema, endpoint, fetch)
    for (const { name, displayName, inputTokenLimit, supportedGenerationMethods: methods } of page?.models ?? []) {
      const id = name.replace(/^models\//, '')
      if (methods?.includes('generateContent') === false || NOT_FOR_CHAT.test(id)) continue
      models.push({ ...withContext(guessTraits('gemini', id), inputTokenLimit), name: displayName || id })
    }
    if (!page?.nextPageToken) break
    query.set('pageToken', page.nextPageToken)
  }
  const versionOf = ({ id }: ModelTraits): number => Number(/^gemini-(\d+(\.\d+)?)/.exec(id)?.[1] ?? 0)
  return models.sort((a, b) => versionOf(b) - versionOf(a))
}
