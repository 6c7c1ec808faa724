import type { Handlers } from '../../../shared/command'
import type { terminalCommands } from '../../../shared/terminal'
import { UserError } from '../../support/errors'
import type { Tab } from '../../terminal/tabs'
import type { Terminals } from '../../terminal/terminals'

export function terminalHandlers(terminals: Terminals): Handlers<typeof terminalCommands> {
  function get(id: string): Tab {
    const tab = terminals.find(id)
    if (!tab) throw new UserError('That terminal is closed.')
    return tab
  }

  return {
    'terminal.list': () => terminals.list(),
    'terminal.create': async ({ size }) => (await terminals.openShell(size)).info,
    'terminal.attach': ({ id }) => get(id).session.attach(),
    'terminal.lastCommand': ({ id }) => get(id).lastCommand(),
    'terminal.close': ({ id }) => terminals.closeTab(id),
    'terminal.setColours': terminals.setColours,
    // These three can cross with a shell's exit, which is no fault.
    'terminal.acknowledge': ({ id, offset }) => terminals.find(id)?.session.acknowledge(offset),
    'terminal.input': ({ id, data, binary }) => terminals.find(id)?.input(data, binary),
    'terminal.resize': ({ id, size }) => terminals.find(id)?.session.resize(size),
  }
}
