import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk/core/error'
import { causesOf, hasDropped, NetworkError } from '../network/errors'
import { messageOf, UserError } from '../support/errors'
import { ModelError } from './model'
import { isOverflow } from './overflow'

interface Target {
  origin: string
  model?: string
  /** The reply had begun to arrive. */
  isMidStream?: boolean
}

const UNUSABLE_MEDIA_CODES = ['image_dimensions_too_large', 'media_processing_failed', 'document_text_limit_exceeded']
const MAX_DETAIL_LENGTH = 400

// These have no error code, so their words are all there is to go by.
const UNUSABLE_HISTORY = /bound to a different conversation|^messages\.\d+/i
const NEEDS_WORKSPACE = /anthropic-workspace-id/i

const FAILURES = { dropped: 'busy', unreachable: 'unreachable', lasting: 'refused' } as const

function connectionErrorOf(error: APIConnectionError, { origin, isMidStream }: Target): ModelError {
  const cause = causesOf(error).find((each) => each instanceof UserError)
  if (cause) return new ModelError(cause instanceof NetworkError ? FAILURES[cause.kind] : 'refused', cause.message)
  if (!(error instanceof APIConnectionTimeoutError)) return new ModelError('busy', 'The connection dropped.')
  if (isMidStream) return new ModelError('busy', 'The reply stalled.')
  // One wait was long enough.
  const advice = 'Check your connection, any proxy, and the endpoint in the settings.'
  return new ModelError('refused', `${origin} did not answer in time. ${advice}`)
}

/** A gateway may pass on the words of the service behind it anywhere in its answer. */
const isTooLong = ({ status, error, message }: APIError): boolean =>
  status === 413 || (status !== 429 && isOverflow(`${message} ${JSON.stringify(error)}`))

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

  if (status === 401)
    return new ModelError(
      'key',
      'The API key was refused. Change it, or check ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN.',
    )
  if (NEEDS_WORKSPACE.test(detail))
    return refused(`This key needs the id of its workspace in ANTHROPIC_WORKSPACE_ID. The service said: ${detail}`)
  if (status === 404)
    return refused(`${origin} does not know the model ${model}. Choose another, or check the endpoint.`)
  if (isTooLong(error)) return new ModelError('too-long', 'The request is too long for the model.')
  if (UNUSABLE_MEDIA_CODES.includes(errorCode ?? '') || (status === 400 && UNUSABLE_HISTORY.test(detail))) {
    return new ModelError(
      'unusable-history',
      `The model cannot take part of this conversation. Go back to a message before it, or compact. The service said: ${detail}`,
    )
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
  if (error instanceof APIConnectionError) return connectionErrorOf(error, target)
  if (error instanceof APIError) return apiErrorOf(error as APIError, target)
  if (hasDropped(error)) return new ModelError('busy', 'The connection dropped.')
  return new ModelError('refused', `The answer from ${target.origin} could not be read: ${messageOf(error)}`)
}
