// What a service's refusal, or a broken connection, means for the turn. It is the same over every API.
import { causesOf, hasDropped, NetworkError } from '../network/errors'
import { codeOf, messageOf, UserError } from '../support/errors'
import { ModelError } from './model'
import { contextLimitIn, isOverflow } from './overflow'

export interface Target {
  origin: string
  /** Its name in the settings. Unset for the built-in one. */
  provider?: string
  model?: string
  /** The reply had begun to arrive. */
  isMidStream?: boolean
}

/** An error as the service put it. One inside a stream may have no status. */
export interface Answer {
  status?: number
  type?: string | null
  code?: string | null
  message?: string | null
  /** All of it as text: a gateway may pass on the words of the service behind it anywhere. */
  whole: string
  headers?: Headers
}

const UNUSABLE_MEDIA_CODES = ['image_dimensions_too_large', 'media_processing_failed', 'document_text_limit_exceeded']
const MAX_DETAIL_LENGTH = 400

// These have no common error code, so their words are all there is to go by.
const UNUSABLE_HISTORY = /bound to a different conversation|^messages\.\d+/i
const NEEDS_WORKSPACE = /anthropic-workspace-id/i
const WRONG_KEY = /API_KEY_INVALID|API key (not valid|expired)|unregistered callers/i
const NO_CREDIT = /insufficient_quota|spend_limit_reached/
const STALE_OPAQUE = /invalid_encrypted_content|(corrupted|invalid) thought.signature|thought.signature is not valid/i
const NO_MEDIA =
  /(image|vision|multi-?modal)[^.]{0,40}(not |un|only )supported|(not support|no endpoints found)[^.]{0,40}(image|vision|multi-?modal)|not a multi-?modal model|unknown variant `image_url`/i

const FAILURES = { dropped: 'busy', unreachable: 'unreachable', lasting: 'refused' } as const

function retryAfterOf({ headers, whole }: Answer): number | undefined {
  // Gemini names the wait in its answer.
  const value = headers?.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s"/.exec(whole)?.[1]
  if (!value) return undefined
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000
  return Number.isNaN(ms) ? undefined : Math.max(0, ms)
}

const wrongKey = (provider: string | undefined): string =>
  provider === undefined
    ? 'The API key was refused. Change it, or check ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN.'
    : `The API key for ${provider} is missing or was refused.`

function passingFailureOf(answer: Answer, detail: string): ModelError | undefined {
  const { status, type, headers, whole } = answer
  const busy = (message: string): ModelError => new ModelError('busy', message, { retryAfterMs: retryAfterOf(answer) })
  if (headers?.get('x-should-retry') === 'false' || NO_CREDIT.test(whole)) return undefined
  if (status === 429 || type === 'rate_limit_error') return busy('The rate limit was reached.')
  if (status === 529 || type === 'overloaded_error') return busy('The service is overloaded.')
  const isPassing =
    status === undefined ? type !== 'invalid_request_error' : status >= 500 || status === 408 || status === 409
  return isPassing ? busy(`The service failed (${detail}).`) : undefined
}

export function failureOfAnswer(answer: Answer, { origin, provider, model }: Target): ModelError {
  const { status, code, whole } = answer
  const detail = answer.message?.slice(0, MAX_DETAIL_LENGTH) || `status ${status ?? 'unknown'}`
  const refused = `The service refused the request: ${detail}`

  if (status === 401 || WRONG_KEY.test(whole)) return new ModelError('key', wrongKey(provider))
  if (NEEDS_WORKSPACE.test(detail)) {
    const place = provider === undefined ? 'ANTHROPIC_WORKSPACE_ID' : "the provider's headers"
    return new ModelError('refused', `This key needs the id of its workspace in ${place}. The service said: ${detail}`)
  }
  if (NO_MEDIA.test(whole) && provider !== undefined) return new ModelError('no-media', refused)
  if (STALE_OPAQUE.test(whole)) return new ModelError('stale-opaque', refused)
  if (status === 404) {
    const said = provider !== undefined && answer.message ? ` The service said: ${detail}` : ''
    const advice = 'Choose another, or check the endpoint.'
    return new ModelError('refused', `${origin} does not know the model ${model}. ${advice}${said}`)
  }
  if (status === 413 || (status !== 429 && isOverflow(whole))) {
    return new ModelError('too-long', 'The request is too long for the model.', { contextLimit: contextLimitIn(whole) })
  }
  if (UNUSABLE_MEDIA_CODES.includes(code ?? '') || (status === 400 && UNUSABLE_HISTORY.test(detail))) {
    return new ModelError(
      'unusable-history',
      `The model cannot take part of this conversation. Go back to a message before it, or compact. The service said: ${detail}`,
    )
  }
  return passingFailureOf(answer, detail) ?? new ModelError('refused', refused)
}

/** For an error that is no answer of the service's. `otherwise` is for one whose causes say nothing. */
export function failureOfConnection(error: unknown, { origin }: Target, otherwise?: ModelError): ModelError {
  const causes = causesOf(error)
  const known = causes.find((each) => each instanceof UserError || each instanceof ModelError)
  if (known instanceof ModelError) return known
  if (known) return new ModelError(known instanceof NetworkError ? FAILURES[known.kind] : 'refused', known.message)
  if (otherwise) return otherwise
  if (hasDropped(error)) return new ModelError('busy', 'The connection dropped.')
  if (causes.some((each) => codeOf(each) === 'UND_ERR_BODY_TIMEOUT'))
    return new ModelError('busy', 'The reply stalled.')
  const said = messageOf(error).slice(0, MAX_DETAIL_LENGTH)
  return new ModelError('refused', `The answer from ${origin} could not be read: ${said}`)
}
