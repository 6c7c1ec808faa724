import { z } from 'zod'
import type { BackgroundCommand } from '../terminal/background-commands'
import type { Terminals } from '../terminal/terminals'
import { paragraphs } from '../text/words'
import type { SavedOutputs } from './commands/saved-outputs'
import type { DescribedTool, Tool, ToolResult } from './types'

export const shellInputSchema = z.object({
  shell_id: z.string().describe('What Bash gave when it started the command.'),
})
export type ShellInput = z.infer<typeof shellInputSchema>

export const unknownShell = (id: string): ToolResult => ({
  content: `This conversation has no background command with shell_id ${id}. They end when Stet closes; start it again with Bash.`,
  isError: true,
})

export async function newOutputOf({ output }: BackgroundCommand, outputs: SavedOutputs): Promise<string> {
  const { sent, whole } = output.take()
  return paragraphs(sent.trimEnd(), whole && (await outputs.save(whole))) || '(no new output)'
}

export const describedBashOutput: DescribedTool<ShellInput> = {
  name: 'BashOutput',
  input: shellInputSchema,
  summarise: ({ shell_id }) => ({ verb: 'Read the output of', code: shell_id }),
}

export function bashOutputTool(terminals: Terminals): Tool<ShellInput> {
  return {
    ...describedBashOutput,
    description: 'Gives what a background command has printed since the last look, and whether it is still running.',
    kind: 'read',
    needs: () => ({}),
    async run({ shell_id: id }, { turn, outputs }) {
      const command = terminals.findBackground(id, turn.conversation)
      if (!command) return unknownShell(id)
      const { exitCode } = command.info
      const state = exitCode === undefined ? 'Still running.' : `Ended with exit status ${exitCode}.`
      return { content: paragraphs(await newOutputOf(command, outputs), state) }
    },
  }
}
