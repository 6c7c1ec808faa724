import type { WebSocket } from 'ws'
import { z } from 'zod'
import type { Bridge } from '../../../shared/contract'
import type { Report } from '../../support/errors'

const requestSchema = z.object({ id: z.number(), name: z.string(), input: z.unknown() })

/** Carries the contract over one WebSocket. */
export function serveSocket(socket: WebSocket, bridge: Bridge, log: Report): void {
  const send = (message: object): void => socket.send(JSON.stringify(message))

  async function answer(data: Buffer): Promise<void> {
    const { id, name, input } = requestSchema.parse(JSON.parse(data.toString()))
    send({ id, reply: await bridge.call(name, input) })
  }

  socket.on(
    'close',
    bridge.subscribe((event) => send({ event })),
  )
  socket.on('error', (error) => log('keep the connection to a window', error))
  socket.on('message', (data: Buffer) => {
    answer(data).catch((error: unknown) => {
      log('answer a message from a window', error)
      send({ event: { type: 'app.problem', message: 'The window sent a message that Stet could not read.' } })
    })
  })
}
