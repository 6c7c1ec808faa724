import type { Terminals } from '../terminal/terminals'
import { newOutputOf, shellInputSchema, unknownShell, type ShellInput } from './bash-output'
import type { DescribedTool, Tool } from './types'

export const describedKillShell: DescribedTool<ShellInput> = {
  name: 'KillShell',
  input: shellInputSchema,
  summarise: ({ shell_id }) => ({ verb: 'Stop the command', code: shell_id }),
}

export function killShellTool(terminals: Terminals): Tool<ShellInput> {
  return {
    ...describedKillShell,
    description: 'Ends a background command and every process that it started, and gives its last output.',
    kind: 'command',
    needs: () => ({}),
    async run({ shell_id: id }, { turn, outputs }) {
      const command = terminals.findBackground(id, turn.conversation)
      if (!command) return unknownShell(id)
      const { exitCode } = command.info
      await Promise.all([command.running?.session.end(), command.running?.finished])
      const state = exitCode === undefined ? 'Ended.' : `It had already ended with exit status ${exitCode}.`
      return { content: `${await newOutputOf(command, outputs)}\n\n${state}` }
    },
  }
}
