import { once } from 'node:events'
import { createBirpc } from 'birpc'
import { WebSocket } from 'ws'
import type { SocketClient, SocketServer } from '../../src/shared/contract'

/** Talks to `stet serve` as a window does. */
export async function openCoreSocket(address: string, origin: string | undefined) {
  const socket = new WebSocket(address, { origin })
  const rpc = createBirpc<SocketServer, SocketClient>(
    { emit: () => undefined },
    {
      post: (text) => socket.send(text),
      on: (listener) => void socket.on('message', listener),
      serialize: JSON.stringify,
      deserialize: JSON.parse,
    },
  )
  socket.on('close', () => rpc.$close())
  await once(socket, 'open')
  return { socket, call: rpc.call }
}
