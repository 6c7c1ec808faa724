import { MIMEType } from 'node:util'
import { messageOf, UserError } from '../../support/errors'
import { withThread } from '../../support/threads'
import type { Page } from './download'
import type { HtmlJobs } from './html-worker'
import workerPath from './html-worker?modulePath'

const HTML = /^(text\/html|application\/xhtml\+xml)$/
const TEXT = /^text\/|[/+](json|xml|javascript|yaml|toml|x-sh)$/
const TIMEOUT_MS = 30_000

/** In a worker, since a large page takes seconds. */
function markdownOf(html: string, url: string, signal: AbortSignal): Promise<string> {
  return withThread<HtmlJobs, string>(workerPath, (thread) => {
    const stop = (): void => void thread.close()
    const timer = setTimeout(stop, TIMEOUT_MS)
    signal.addEventListener('abort', stop)
    return thread.run('toMarkdown', html, url).finally(() => {
      clearTimeout(timer)
      signal.removeEventListener('abort', stop)
    })
  })
}

export async function textOf({ url, contentType, bytes }: Page, signal: AbortSignal): Promise<string> {
  try {
    const { essence, params } = new MIMEType(contentType)
    if (!TEXT.test(essence)) throw new Error(`It is ${essence}.`)
    const text = new TextDecoder(params.get('charset') ?? undefined).decode(bytes)
    return HTML.test(essence) ? await markdownOf(text, url, signal) : text
  } catch (error) {
    throw new UserError(`${url} cannot be given as text. ${messageOf(error)}`)
  }
}
