import {
  extractWWWAuthenticateParams,
  OAuthError,
  refreshAuthorization,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type AuthProvider,
  type Transport,
} from '@modelcontextprotocol/client'
import type { Fetch } from '../network/fetch'
import { UserError } from '../support/errors'
import type { HttpServer } from './servers-in-force'
import { SignInNeeded, type StoredSignIn } from './sign-ins'

const RENEWAL_MS = 30_000
const LASTING_REFUSALS = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_request', 'invalid_scope']

/** Sends the stored token, and renews it. It never begins a sign-in: only the person does. */
function tokensFrom(stored: StoredSignIn, fetch: Fetch): AuthProvider {
  let sent: string | undefined
  let renewal: Promise<boolean> | undefined
  const current = (): string | undefined => stored.read()?.tokens.access_token

  async function renew(): Promise<boolean> {
    const signIn = stored.read()
    if (!signIn) return false
    const { tokens, client, authorizationServerUrl, metadata, resource } = signIn
    // Another process may have renewed it, and a refresh token may work only once.
    if (tokens.access_token !== sent) return true
    if (!tokens.refresh_token) return false
    try {
      const renewed = await refreshAuthorization(authorizationServerUrl, {
        metadata,
        resource,
        clientInformation: client,
        refreshToken: tokens.refresh_token,
        fetchFn: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(RENEWAL_MS) }),
      })
      // The person may have signed out meanwhile.
      if (current() === tokens.access_token) stored.write({ ...signIn, tokens: { ...tokens, ...renewed } })
    } catch (error) {
      if (!(error instanceof OAuthError && LASTING_REFUSALS.includes(error.code))) throw error
      if (current() === tokens.access_token) stored.remove()
    }
    return current() !== undefined
  }

  return {
    token: () => Promise.resolve((sent = current())),
    async onUnauthorized({ response }) {
      renewal ??= renew().finally(() => (renewal = undefined))
      if (!(await renewal)) throw new SignInNeeded(extractWWWAuthenticateParams(response))
    },
  }
}

export function httpTransport({ type, url, headers }: HttpServer, stored: StoredSignIn, fetch: Fetch): Transport {
  if (!URL.canParse(url) || !/^https?:/i.test(url))
    throw new UserError('Its address must begin with http:// or https://.')
  const hasOwnKey = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization')
  const options = { fetch, requestInit: { headers }, authProvider: hasOwnKey ? undefined : tokensFrom(stored, fetch) }
  return new (type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options)
}
