import type { ClientRequest, IncomingMessage } from 'node:http'
import { Readable } from 'node:stream'

const CONNECT_TIMEOUT_MS = 10_000

/** The system would wait for minutes on a host that drops what it is sent. */
function limitConnecting(request: ClientRequest): ClientRequest {
  const timer = setTimeout(() => request.destroy(new Error('Connecting timed out.')), CONNECT_TIMEOUT_MS)
  const connected = (): void => clearTimeout(timer)
  return request.once('close', connected).once('socket', (socket) => {
    if (request.reusedSocket) connected()
    else socket.once(request.protocol === 'https:' ? 'secureConnect' : 'connect', connected)
  })
}

const headersOf = ({ headersDistinct }: IncomingMessage): [string, string][] =>
  Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')])

/**
 * As much of `fetch` as the SDK needs, on Node's own HTTP client. The built-in one compiles a WebAssembly parser,
 * which takes much memory and slows every request. This one follows no redirect, so the key goes nowhere else.
 */
export async function httpFetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const url = new URL(input instanceof Request ? input.url : input)
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http')
  const options = {
    method: init.method,
    headers: Object.fromEntries(new Headers(init.headers)),
    signal: init.signal ?? undefined,
  }
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    limitConnecting(request(url, options, resolve))
      .on('error', reject)
      .end(init.body)
  })
  return new Response(Readable.toWeb(answer) as ReadableStream, {
    status: answer.statusCode,
    headers: headersOf(answer),
  })
}
