import { on, once } from 'node:events'
import { WebSocket } from 'ws'
import type { CommandInput, CommandName, CommandOutput } from '../../../src/shared/contract'

/** Talks to `stet serve` as a window does, to lay out a large load without drawing each step of it. */
export async function connectToCore(url: string) {
  const { host, origin, search } = new URL(url)
  const socket = new WebSocket(`ws://${host}/socket${search}`, { origin })
  await once(socket, 'open')
  let lastId = 0

  async function call<Name extends CommandName>(name: Name, input: CommandInput<Name>): Promise<CommandOutput<Name>> {
    const id = ++lastId
    socket.send(JSON.stringify({ id, name, input }))
    for await (const [data] of on(socket, 'message', { close: ['close'] })) {
      const message = JSON.parse(String(data))
      if (message.id !== id) continue
      if (message.reply.ok) return message.reply.value
      throw new Error(message.reply.message)
    }
    throw new Error('The core closed the connection.')
  }

  return { call, close: () => socket.close() }
}
