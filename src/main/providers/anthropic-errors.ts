import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk/core/error'
import { failureOfAnswer, failureOfConnection, type Target } from './failures'
import { ModelError } from './model'

function timeoutErrorOf({ origin, isMidStream }: Target): ModelError {
  if (isMidStream) return new ModelError('busy', 'The reply stalled.')
  // One wait was long enough.
  const advice = 'Check your connection, any proxy, and the endpoint in the settings.'
  return new ModelError('refused', `${origin} did not answer in time. ${advice}`)
}

export function modelErrorOf(error: unknown, target: Target): ModelError {
  if (error instanceof APIConnectionTimeoutError) return failureOfConnection(error, target, timeoutErrorOf(target))
  if (error instanceof APIConnectionError)
    return failureOfConnection(error, target, new ModelError('busy', 'The connection dropped.'))
  if (!(error instanceof APIError)) return failureOfConnection(error, target)
  const { status, type, errorCode, apiMessage, headers, message, error: body } = error as APIError
  const whole = `${message} ${JSON.stringify(body)}`
  return failureOfAnswer({ status, type, code: errorCode, message: apiMessage, whole, headers }, target)
}
