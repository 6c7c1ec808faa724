import { randomUUID } from 'node:crypto'
import {
  auth,
  computeScopeUnion,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client'
import type { Fetch } from '../network/fetch'
import { UserError } from '../support/errors'
import type { HttpServer } from './servers-in-force'
import { listenForReturn } from './sign-in-return'
import type { Challenge, SignIn } from './sign-ins'

const REQUEST_MS = 30_000
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']

interface Progress extends Partial<Pick<SignIn, 'tokens' | 'client' | 'resource'>> {
  discovery?: OAuthDiscoveryState
  verifier?: string
  page?: URL
}

/** It holds everything in memory, so that a sign-in that is given up leaves nothing behind. */
function providerFor(progress: Progress, redirectUrl: string, state: string): OAuthClientProvider {
  return {
    redirectUrl,
    clientMetadata: {
      client_name: 'Stet',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    state: () => state,
    clientInformation: () => progress.client,
    saveClientInformation: (client) => void (progress.client = client),
    tokens: () => undefined,
    saveTokens: (tokens) => void (progress.tokens = tokens),
    codeVerifier: () => progress.verifier ?? '',
    saveCodeVerifier: (verifier) => void (progress.verifier = verifier),
    discoveryState: () => progress.discovery,
    saveDiscoveryState: (discovery) => void (progress.discovery = discovery),
    saveResourceUrl: (resource) => void (progress.resource = resource),
    redirectToAuthorization: (page) => void (progress.page = page),
  }
}

const isSafePage = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || (protocol === 'http:' && LOOPBACK.includes(hostname))

interface Options {
  challenge: Challenge
  fetch: Fetch
  /** Given the page at which the person signs in. */
  onPage: (url: string) => void
  signal: AbortSignal
}

/** Resolves once the person has signed in. */
export async function signIn({ url, oauth = {} }: HttpServer, options: Options): Promise<SignIn> {
  const { challenge, fetch, onPage, signal } = options
  const progress: Progress = { client: oauth.clientId ? { client_id: oauth.clientId } : undefined }
  const state = randomUUID()
  const over = new AbortController()
  const fetchFn: Fetch = (input, init) =>
    fetch(input, { ...init, signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]) })
  const scope = computeScopeUnion([oauth.scopes ?? []].flat().join(' '), challenge.scope)
  const request = { serverUrl: url, resourceMetadataUrl: challenge.resourceMetadataUrl, scope, fetchFn }

  async function finish(answer: URLSearchParams): Promise<void> {
    const authorizationCode = answer.get('code')
    if (!authorizationCode) throw new UserError(`The service answered ${answer.get('error') ?? 'with no code'}.`)
    await auth(provider, { ...request, authorizationCode, iss: answer.get('iss') ?? undefined })
  }

  async function begin(): Promise<void> {
    await auth(provider, request)
    if (!progress.page || !isSafePage(progress.page)) throw new UserError('Its sign-in page is not an https address.')
    onPage(progress.page.href)
  }

  const back = await listenForReturn({
    port: oauth.callbackPort,
    state,
    finish,
    signal: AbortSignal.any([signal, over.signal]),
  })
  const provider = providerFor(progress, back.url, state)
  await Promise.all([begin(), back.finished]).finally(() => over.abort())

  const { tokens, client, discovery, resource } = progress
  if (!tokens || !client || !discovery) throw new UserError('The service gave no token.')
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = discovery
  return { tokens, client, authorizationServerUrl, metadata, resource }
}
