import type { Fetch } from '../../network/fetch'
import { UserError } from '../../support/errors'

const MOST_BYTES = 2 * 1024 * 1024
const MOST_REDIRECTS = 10
const TIMEOUT_SECONDS = 30
const REDIRECTS = [301, 302, 303, 307, 308]
const HEADERS = { accept: 'text/markdown, text/html;q=0.9, */*;q=0.8', 'user-agent': 'Stet' }

export interface Page {
  /** After redirects. */
  url: string
  status: number
  isOk: boolean
  contentType: string
  bytes: Buffer
  isCut: boolean
}

interface Options {
  fetch: Fetch
  signal: AbortSignal
  /** Asked before the first request to each host. It throws to refuse. */
  allow(url: URL): Promise<void>
}

function webAddress(spelled: string, base?: URL): URL {
  const url = URL.canParse(spelled, base?.href) ? new URL(spelled, base) : undefined
  const lead = base ? `${base.href} redirects to` : 'The address is'
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    throw new UserError(`${lead} ${spelled.slice(0, 200)}, which does not start with https:// or http://.`)
  if (url.username || url.password) throw new UserError(`${lead} one with a user name or a password in it.`)
  return url
}

async function pageOf(url: URL, { status, ok, headers, body }: Response): Promise<Page> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk)
    if ((size += chunk.length) > MOST_BYTES) break
  }
  const bytes = Buffer.concat(chunks, Math.min(size, MOST_BYTES))
  const contentType = headers.get('content-type') ?? 'text/plain'
  return { url: url.href, status, isOk: ok, contentType, bytes, isCut: size > MOST_BYTES }
}

/** Gives the page, or the address that it redirects to. */
async function request(url: URL, { fetch, signal }: Options): Promise<Page | URL> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000)
  try {
    const response = await fetch(url, {
      redirect: 'manual',
      headers: HEADERS,
      signal: AbortSignal.any([signal, timeout]),
    })
    const location = response.headers.get('location')
    if (location === null || !REDIRECTS.includes(response.status)) return await pageOf(url, response)
    await response.body?.cancel()
    return webAddress(location, url)
  } catch (error) {
    if (timeout.aborted) throw new UserError(`${url.host} did not answer within ${TIMEOUT_SECONDS} seconds.`)
    throw error instanceof TypeError ? new UserError(`The answer of ${url.host} broke off: ${error.message}.`) : error
  }
}

export async function download(spelled: string, options: Options): Promise<Page> {
  const allowed = new Set<string>()
  let url = webAddress(spelled.trim())
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (!allowed.has(url.host)) await options.allow(url)
    allowed.add(url.host)
    const answer = await request(url, options)
    if (!(answer instanceof URL)) return answer
    url = answer
  }
  throw new UserError(`${spelled} redirects more than ${MOST_REDIRECTS} times.`)
}
