import { codeOf, messageOf, UserError } from '../support/errors'
import type { NamedProxy } from './proxies'

/** A request that got no answer. */
export class NetworkError extends UserError {
  constructor(
    message: string,
    /** `lasting`: another try would end the same way. */
    readonly kind: 'dropped' | 'unreachable' | 'lasting',
  ) {
    super(message)
  }
}

const DROPPED_CODES = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']
const UNTRUSTED_CODE = /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF)|CERT_UNTRUSTED/

export const causesOf = (error: unknown): Error[] => (error instanceof Error ? [error, ...causesOf(error.cause)] : [])

export const hasDropped = (error: unknown): boolean =>
  causesOf(error).some((each) => DROPPED_CODES.includes(codeOf(each) ?? ''))

export function networkErrorOf(error: unknown, { origin }: URL, proxy: NamedProxy | undefined): NetworkError {
  const cause = causesOf(error).at(-1) ?? error
  const [code = '', said] = [codeOf(cause), messageOf(cause).trim()]
  if (UNTRUSTED_CODE.test(code)) {
    const advice =
      "If your network has its own authority, put the path of that one's certificate in NODE_EXTRA_CA_CERTS."
    return new NetworkError(`The certificate of ${origin} is not trusted (${said}). ${advice}`, 'lasting')
  }
  if (code.includes('CERT')) return new NetworkError(`The certificate of ${origin} is not valid (${said}).`, 'lasting')
  if (hasDropped(error)) return new NetworkError('The connection dropped.', 'dropped')

  const failed = `Could not reach ${origin} (${said || code}).`
  if (!proxy) return new NetworkError(`${failed} Check your connection and the address.`, 'unreachable')
  const named = `the proxy ${new URL(proxy.url).host} from ${proxy.source}`
  const status = /^Proxy response \((\d+)\)/.exec(said)?.[1]
  if (said.includes('(407)')) {
    return new NetworkError(
      `Could not reach ${origin}: ${named} wants a user name and a password. Give them in HTTPS_PROXY, as http://NAME:PASSWORD@HOST:PORT.`,
      'lasting',
    )
  }
  if (status)
    return new NetworkError(`Could not reach ${origin}: ${named} answered with status ${status}.`, 'unreachable')
  return new NetworkError(`${failed} Check your connection, the address, and ${named}.`, 'unreachable')
}
