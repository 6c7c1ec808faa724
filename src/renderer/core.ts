import type { Bridge, CommandInput, CommandName, CommandOutput, CoreEvent, EventOf } from '../shared/contract'
import { shownProject } from './shown-project'
import { connectWebSocket } from './web-socket-bridge'

declare global {
  interface Window {
    /** Set by the preload script on the desktop. */
    stet?: Bridge
  }
}

const bridge = window.stet ?? connectWebSocket()

/** Runs a command in the core. A refusal is thrown as an Error whose message is fit to show. */
export async function call<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandOutput<Name>> {
  const reply = await bridge.call(name, input, name.startsWith('app.') ? undefined : shownProject())
  if (!reply.ok) throw new Error(reply.message)
  return reply.value as CommandOutput<Name>
}

/** Listens to one type of event, and gives the function that stops listening. */
export function on<Type extends CoreEvent['type']>(type: Type, listener: (event: EventOf<Type>) => void): () => void {
  return bridge.subscribe((event) => {
    if (event.type === type) listener(event as EventOf<Type>)
  })
}
