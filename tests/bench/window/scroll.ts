import type { CommandInput, CommandName, CommandOutput } from '../../../src/shared/contract'
import { openCoreSocket } from '../../support/core-socket'

/** Lays out a large load without drawing each step of it. */
export async function connectToCore(url: string) {
  const { host, origin, search } = new URL(url)
  const core = await openCoreSocket(`ws://${host}/socket${search}`, origin)

  async function call<Name extends CommandName>(name: Name, input: CommandInput<Name>): Promise<CommandOutput<Name>> {
    const reply = await core.call(name, input)
    if (!reply.ok) throw new Error(reply.message)
    return reply.value as CommandOutput<Name>
  }

  return { call, close: () => core.socket.close() }
}
