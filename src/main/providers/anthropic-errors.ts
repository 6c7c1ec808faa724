import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk/core/error'
import { codeOf, messageOf } from '../support/errors'
import { ModelError } from './model'

interface Target {
  origin: string
  model?: string
  /** The reply had begun to arrive. */
  isMidStream?: boolean
}

const DROPPED_CODES = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']
const UNUSABLE_MEDIA_CODES = ['image_dimensions_too_large', 'media_processing_failed', 'document_text_limit_exceeded']
const MAX_DETAIL_LENGTH = 400

// These have no error code, so their words are all there is to go by.
const TOO_LONG = /prompt is too long|exceed context limit/i
const UNUSABLE_HISTORY = /bound to a different conversation|^messages\.\d+|\b(images?|PDF)\b/i

function systemCodeOf(error: unknown): string | undefined {
  return codeOf(error) ?? (error instanceof Error ? systemCodeOf(error.cause) : undefined)
}

function connectionErrorOf(error: APIConnectionError, { origin }: Target): ModelError {
  const advice = 'Check your connection and the endpoint in the settings.'
  // One wait was long enough.
  if (error instanceof APIConnectionTimeoutError)
    return new ModelError('refused', `${origin} did not answer in time. ${advice}`)
  const code = systemCodeOf(error)
  return new ModelError('unreachable', `Could not reach ${origin}${code ? ` (${code})` : ''}. ${advice}`)
}

function retryAfterOf(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after')
  if (!value) return undefined
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000
  return Number.isNaN(ms) ? undefined : Math.max(0, ms)
}

function apiErrorOf(error: APIError, { origin, model }: Target): ModelError {
  const { status, type, errorCode, headers } = error
  const detail = error.apiMessage?.slice(0, MAX_DETAIL_LENGTH) ?? `status ${status ?? 'unknown'}`
  const busy = (message: string): ModelError => new ModelError('busy', message, retryAfterOf(headers))
  const refused = (message: string): ModelError => new ModelError('refused', message)

  if (status === 401) return new ModelError('key', 'The API key was refused. Change it, or check ANTHROPIC_API_KEY.')
  if (status === 404)
    return refused(`${origin} does not know the model ${model}. Choose another, or check the endpoint.`)
  if (status === 413 || TOO_LONG.test(detail))
    return new ModelError('too-long', 'The request is too long for the model.')
  if (UNUSABLE_MEDIA_CODES.includes(errorCode ?? '') || (status === 400 && UNUSABLE_HISTORY.test(detail))) {
    return new ModelError('unusable-history', `The model cannot take part of this conversation: ${detail}`)
  }
  if (headers?.get('x-should-retry') !== 'false' && !errorCode?.endsWith('spend_limit_reached')) {
    if (status === 429 || type === 'rate_limit_error') return busy('The rate limit was reached.')
    if (status === 529 || type === 'overloaded_error') return busy('The service is overloaded.')
    const isPassing =
      status === undefined ? type !== 'invalid_request_error' : status >= 500 || status === 408 || status === 409
    if (isPassing) return busy(`The service failed (${detail}).`)
  }
  return refused(`The service refused the request: ${detail}`)
}

export function modelErrorOf(error: unknown, target: Target): ModelError {
  if (error instanceof ModelError) return error
  const brokeOff = target.isMidStream && error instanceof APIConnectionError
  if (brokeOff || DROPPED_CODES.includes(systemCodeOf(error) ?? ''))
    return new ModelError('busy', 'The connection dropped.')
  if (error instanceof APIConnectionError) return connectionErrorOf(error, target)
  if (error instanceof APIError) return apiErrorOf(error as APIError, target)
  return new ModelError('refused', `The answer from ${target.origin} could not be read: ${messageOf(error)}`)
}
