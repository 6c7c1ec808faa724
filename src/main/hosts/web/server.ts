import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import sirv from 'sirv'
import { WebSocketServer, type WebSocket } from 'ws'
import { codeOf, UserError } from '../../support/errors'
import { hashSync } from '../../support/hash'

const LOOPBACK = '127.0.0.1'
// Any port, since an SSH tunnel may arrive on another one.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/
/** Scripts, styles and fonts are the same for everyone, and a browser asks for them without the token. */
const PUBLIC_ASSET = /^\/assets\/[\w-][\w.-]*$/
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024

const HEADERS = {
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}

export interface WebServer {
  url: string
  close(): Promise<void>
}

interface Options {
  port: number
  /** The folder of the built renderer. */
  pages: string
  connect(socket: WebSocket): void
}

function refusalOf(request: IncomingMessage, token: string): { status: number; reason: string } | undefined {
  const { host = '', origin, upgrade } = request.headers
  if (!LOOPBACK_HOST.test(host)) return { status: 403, reason: 'Stet answers only to localhost.' }
  if ((origin !== undefined || upgrade) && origin !== `http://${host}`) {
    return { status: 403, reason: 'Stet answers only to its own page.' }
  }
  const [path = '', query] = (request.url ?? '').split('?')
  if (!upgrade && PUBLIC_ASSET.test(path)) return undefined
  const given = new URLSearchParams(query).get('token') ?? ''
  if (timingSafeEqual(Buffer.from(hashSync(given)), Buffer.from(hashSync(token)))) return undefined
  return {
    status: 401,
    reason: 'Open the whole address that stet serve printed last, token included. It is new at each start.',
  }
}

const refusalPage = (reason: string): string => `<!doctype html>
<html lang="en" style="color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif">
<title>Stet</title>
<main style="max-width: 28em; margin: 30vh auto 0">
<h1 style="font-size: 20px">This address does not open Stet</h1>
<p>${reason}</p>
</main>
`

export async function startWebServer({ port, pages, connect }: Options): Promise<WebServer> {
  const token = randomBytes(24).toString('base64url')
  const servePage = sirv(pages, { etag: true })
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES })

  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value)
    const refusal = refusalOf(request, token)
    if (refusal) response.writeHead(refusal.status, { 'content-type': 'text/html' }).end(refusalPage(refusal.reason))
    else servePage(request, response)
  })
  server.on('upgrade', (request, socket, head) => {
    const refusal = refusalOf(request, token)
    if (!refusal) return sockets.handleUpgrade(request, socket, head, connect)
    socket.on('error', () => socket.destroy())
    socket.end(`HTTP/1.1 ${refusal.status} Refused\r\nConnection: close\r\n\r\n${refusal.reason}\n`)
  })

  await once(server.listen(port, LOOPBACK), 'listening').catch((error: unknown) => {
    throw new UserError(`Stet cannot listen on port ${port} (${codeOf(error)}). Choose another with --port.`)
  })
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      for (const socket of sockets.clients) socket.terminate()
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}
