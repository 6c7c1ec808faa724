import type { Bridge, CommandInput, CommandName, CommandOutput, CoreEvent, EventOf } from '../shared/contract'
import { ClosedProjectError, shownProject } from './shown-project'
import { connectWebSocket } from './web-socket-bridge'

declare global {
  interface Window {
    /** Set by the preload script on the desktop. */
    stet?: Bridge
  }
}

const NEEDS_NO_PROJECT = /^(app|guest)\./

const bridge = window.stet ?? connectWebSocket()

/** Runs a command in the core. A refusal is thrown as an Error whose message is fit to show. */
export async function call<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandOutput<Name>> {
  const project = NEEDS_NO_PROJECT.test(name) ? undefined : shownProject()
  const reply = await bridge.call(name, input, project)
  if (reply.ok) return reply.value as CommandOutput<Name>
  throw project && project !== shownProject() ? new ClosedProjectError(reply.message) : new Error(reply.message)
}

/** Listens to one type of event, and gives the function that stops listening. */
export function on<Type extends CoreEvent['type']>(type: Type, listener: (event: EventOf<Type>) => void): () => void {
  return bridge.subscribe((event) => {
    if (event.type === type) listener(event as EventOf<Type>)
  })
}
