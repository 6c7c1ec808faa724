import { createBirpc } from 'birpc'
import type { WebSocket } from 'ws'
import { z } from 'zod'
import type { Bridge, SocketClient, SocketServer } from '../../../shared/contract'
import type { Report } from '../../support/errors'

/** birpc trusts what it is sent. This is its form of the one request that a window makes. */
const requestSchema = z.object({
  t: z.literal('q'),
  i: z.string(),
  m: z.literal('call'),
  a: z.tuple([z.string(), z.unknown(), z.string().nullish()]),
})

/** Carries the contract over one WebSocket. */
export function serveSocket(socket: WebSocket, bridge: Bridge, log: Report): void {
  const rpc = createBirpc<SocketClient, SocketServer>(
    { call: bridge.call },
    {
      post: (text: string) => socket.send(text),
      on: (listener) => void socket.on('message', listener),
      serialize: JSON.stringify,
      deserialize: (data: Buffer) => requestSchema.parse(JSON.parse(data.toString())),
      onGeneralError(error) {
        log('answer a message from a window', error)
        void rpc.$callEvent('emit', {
          type: 'app.problem',
          message: 'The window sent a message that Stet could not read.',
        })
        return true
      },
    },
  )
  socket.on(
    'close',
    bridge.subscribe((event) => void rpc.$callEvent('emit', event)),
  )
  socket.on('error', (error) => log('keep the connection to a window', error))
}
