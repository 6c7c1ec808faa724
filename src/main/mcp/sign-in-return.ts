import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { messageOf, UserError } from '../support/errors'

export interface SignInReturn {
  url: string
  /** Settles as `finish` does, or fails with the signal's reason. */
  finished: Promise<void>
}

interface Options {
  port?: number
  /** A visit without it is not the end of this sign-in. */
  state: string
  finish: (answer: URLSearchParams) => Promise<void>
  signal: AbortSignal
}

/** The page on loopback that the browser comes back to. It is there for one answer, or until the signal. */
export async function listenForReturn({ port = 0, state, finish, signal }: Options): Promise<SignInReturn> {
  const server = createServer().listen(port, '127.0.0.1').unref()
  await once(server, 'listening').catch((error: unknown) => {
    throw new UserError(`Stet cannot listen for the browser: ${messageOf(error)}`)
  })
  const finished = new Promise<void>((resolve, reject) => {
    let outcome: Promise<void> | undefined
    server.on('request', (request, response) => {
      const say = (status: number, words: string): void =>
        void response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' }).end(words)
      const answer = new URLSearchParams(request.url?.replace(/^[^?]*/, ''))
      if (answer.get('state') !== state) return say(400, 'This is not the sign-in that Stet waits for.')
      outcome ??= finish(answer)
      outcome.then(resolve, reject)
      outcome.then(
        () => say(200, 'You are signed in. Close this tab and go back to Stet.'),
        () => say(400, 'The sign-in did not succeed. Stet shows why.'),
      )
    })
    const giveUp = (): void => reject(signal.reason as Error)
    if (signal.aborted) giveUp()
    signal.addEventListener('abort', giveUp)
  }).finally(() => server.close())
  // A client that is registered by hand names its return address, and other programs' are of this form.
  const host = port === 0 ? '127.0.0.1' : 'localhost'
  return { url: `http://${host}:${(server.address() as AddressInfo).port}/callback`, finished }
}
