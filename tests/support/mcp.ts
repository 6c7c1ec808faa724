// The demo MCP server for a test: as a setting that runs it, and on loopback with or without a scripted OAuth service.
import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server'
import { createDemoServer } from './mcp-server.mjs'

export { PIXEL } from './mcp-server.mjs'

export const stdioDemo = (env: Record<string, string> = {}) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, 'mcp-server.mjs'), 'stdio'],
  env,
})

/** It checks PKCE and the return address, and each code and refresh token works once. */
function createOAuthService(origin: string) {
  const clients = new Map<string, string[]>()
  const codes = new Map<string, URLSearchParams>()
  const service = {
    accessTokens: new Set<string>(),
    refreshTokens: new Set<string>(),
    issued: [] as string[],
    refreshes: 0,
    isRefusing: false,
    /** A scope that the next call of a tool is refused for. */
    missingScope: '',
    page: `${origin}/authorize`,
    answer,
  }

  function grant(form: URLSearchParams) {
    const asked = codes.get(form.get('code')!)
    codes.delete(form.get('code')!)
    const proof = createHash('sha256').update(form.get('code_verifier') ?? '')
    if (form.has('refresh_token')) service.refreshes++
    const isValid = asked
      ? asked.get('code_challenge') === proof.digest('base64url')
      : service.refreshTokens.delete(form.get('refresh_token')!)
    if (!isValid) return Response.json({ error: 'invalid_grant' }, { status: 400 })
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`]
    service.accessTokens.add(access_token)
    service.refreshTokens.add(refresh_token)
    service.issued.push(access_token, refresh_token)
    return Response.json({ access_token, refresh_token, token_type: 'Bearer' })
  }

  function authorize(asked: URLSearchParams) {
    const back = asked.get('redirect_uri')!
    if (!clients.get(asked.get('client_id')!)?.includes(back)) return new Response('Unknown client', { status: 400 })
    const code = randomUUID()
    codes.set(code, asked)
    const outcome = service.isRefusing ? 'error=access_denied' : `code=${code}`
    return Response.redirect(`${back}?${outcome}&state=${asked.get('state')}`)
  }

  /** Undefined for a request that may go on to the MCP server. */
  async function answer(request: Request) {
    const { pathname, searchParams } = new URL(request.url)
    if (pathname === '/resource') return Response.json({ resource: `${origin}/mcp`, authorization_servers: [origin] })
    if (pathname === '/.well-known/oauth-authorization-server') {
      return Response.json({
        issuer: origin,
        authorization_endpoint: service.page,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      })
    }
    if (pathname === '/register') {
      const client = { ...(await request.json()), client_id: randomUUID() }
      clients.set(client.client_id, client.redirect_uris)
      return Response.json(client, { status: 201 })
    }
    if (pathname === '/authorize') return authorize(searchParams)
    if (pathname === '/token') return grant(new URLSearchParams(await request.text()))
    if (service.missingScope && request.method === 'POST') {
      const headers = {
        'www-authenticate': `Bearer error="insufficient_scope", scope="${service.missingScope}", resource_metadata="${origin}/resource"`,
      }
      service.missingScope = ''
      return new Response(null, { status: 403, headers })
    }
    if (service.accessTokens.has(request.headers.get('authorization')?.replace('Bearer ', '') ?? '')) return undefined
    const headers = { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }
    return new Response(null, { status: 401, headers })
  }

  return service
}

export async function startHttpDemo({ needsSignIn = false } = {}) {
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>()
  const requests: { path: string; headers: Record<string, unknown> }[] = []

  async function serveMcp(request: Request) {
    const id = request.headers.get('mcp-session-id')
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response('No such session', { status: 404 })
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, transport),
    })
    await createDemoServer().connect(transport)
    return transport.handleRequest(request)
  }

  const server = createServer(async (incoming, outgoing) => {
    const { method, url: path = '', headers } = incoming
    requests.push({ path, headers })
    const body = method === 'POST' ? await text(incoming) : undefined
    const request = new Request(origin + path, { method, headers: headers as Record<string, string>, body })
    const response = (needsSignIn && (await oauth.answer(request))) || (await serveMcp(request))
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders()
    for await (const chunk of response.body ?? []) outgoing.write(chunk)
    outgoing.end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const oauth = createOAuthService(origin)

  async function close() {
    server.close()
    server.closeAllConnections()
    await Promise.all([...sessions.values()].map((transport) => transport.close()))
  }
  return { setting: { type: 'http' as const, url: `${origin}/mcp` }, sessions, requests, oauth, close }
}
