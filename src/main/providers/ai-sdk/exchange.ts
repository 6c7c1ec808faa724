// One request through a provider of the AI SDK. Its `doStream` is called directly: the layer above it would retry
// unseen, and make a call that was cut off look whole.
import {
  APICallError,
  InvalidResponseDataError,
  TypeValidationError,
  type LanguageModelV3,
  type LanguageModelV3CallOptions,
} from '@ai-sdk/provider'
import type { Fetch } from '../../network/fetch'
import { fetchAt, type Endpoint } from '../endpoint'
import { failureOfAnswer, failureOfConnection, type Target } from '../failures'
import { ModelError, type ModelReply, type ModelRequest, type ReplyOptions } from '../model'
import { answerOf } from './answers'
import { readParts, StreamError } from './stream'

/** For a library that will not start without a key. `fetchAt` takes it out again. */
export const NO_KEY = 'none'

export interface Exchange extends Pick<LanguageModelV3CallOptions, 'prompt' | 'providerOptions'> {
  model: LanguageModelV3
  /** Sent with each tool. */
  strict?: false
  onChunk?: (chunk: unknown) => void
}

/** A page in place of a stream would pass for a reply that broke off, and be asked for again and again. */
export function streamFetchAt(endpoint: Endpoint, fetch: Fetch): Fetch {
  const send = fetchAt(endpoint, fetch)
  return async (url, init) => {
    const response = await send(url, init)
    if (!response.ok || !/html|application\/json/.test(response.headers.get('content-type') ?? '')) return response
    const { message } = answerOf(await response.text())
    const said = message ? ` It said: ${message.slice(0, 400)}` : ''
    throw new ModelError('refused', `${endpoint.baseUrl} sent no stream. Check the address and the kind of API.${said}`)
  }
}

function modelErrorOf(thrown: unknown, target: Target): ModelError {
  const error = thrown instanceof StreamError ? thrown.cause : thrown
  if (APICallError.isInstance(error) && (error.statusCode ?? 0) >= 300) {
    const answer = answerOf(error.responseBody ?? '', error.statusCode, new Headers(error.responseHeaders))
    return failureOfAnswer({ ...answer, message: answer.message ?? error.message }, target)
  }
  if (InvalidResponseDataError.isInstance(error)) return new ModelError('busy', 'The reply broke off.')
  if (TypeValidationError.isInstance(error)) {
    const advice = 'Check the kind of API. Most servers speak Chat Completions best.'
    return new ModelError('refused', `The reply from ${target.origin} is not in the form that this API has. ${advice}`)
  }
  return error instanceof Error ? failureOfConnection(error, target) : failureOfAnswer(answerOf(error), target)
}

export async function exchange(
  { name, baseUrl }: Endpoint,
  request: ModelRequest,
  { model, strict, onChunk, ...call }: Exchange,
  { signal, ...listeners }: ReplyOptions,
): Promise<ModelReply> {
  const tools = request.tools.map(({ name, description, input_schema: inputSchema }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema,
    strict,
  }))
  // A reply that is given up must not go on being written, and paid for.
  const done = new AbortController()
  try {
    // No output limit is sent. Each service then allows what the model can do, and some refuse one that does not fit.
    const abortSignal = AbortSignal.any([signal, done.signal])
    const { stream } = await model.doStream({ ...call, tools, includeRawChunks: true, abortSignal })
    return await readParts(stream, listeners, onChunk)
  } catch (error) {
    done.abort()
    signal.throwIfAborted()
    throw modelErrorOf(error, { origin: new URL(baseUrl).origin, provider: name, model: request.model.id })
  }
}

export const effortOf = ({ model, effort }: ModelRequest): ModelRequest['effort'] | undefined =>
  model.efforts.find((offered) => offered === effort)
