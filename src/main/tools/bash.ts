import { z } from 'zod'
import type { BackgroundPlace } from '../terminal/tabs'
import type { Terminals } from '../terminal/terminals'
import type { Cause } from '../workspace/types'
import { DEFAULT_TIMEOUT_MS, LONGEST_TIMEOUT_MS, runInCopy, runOnProject } from './commands/foreground'
import { startRecordingUnlessStopped } from './commands/recording'
import type { DescribedTool, Tool, ToolContext, ToolResult } from './types'

/** Linux passes no single argument of over 128 KiB. */
const LONGEST_COMMAND_BYTES = 120_000

const inputSchema = z.object({
  command: z
    .string()
    .refine((command) => command.trim() !== '', 'the command is empty')
    .refine((command) => !command.includes('\0'), 'a command cannot hold a NUL character')
    .refine(
      (command) => Buffer.byteLength(command) <= LONGEST_COMMAND_BYTES,
      `a command can be at most ${LONGEST_COMMAND_BYTES} bytes long. Write it to a file and run that`,
    )
    .describe('The command line, in bash syntax.'),
  timeout: z
    .number()
    .positive()
    .optional()
    .describe(`In milliseconds: ${DEFAULT_TIMEOUT_MS} unless given, and at most ${LONGEST_TIMEOUT_MS}.`),
  description: z.string().optional().describe('What the command is for, in a few words. The person sees it.'),
  run_in_background: z.boolean().optional().describe('For a server or a watcher: returns a shell_id at once.'),
  on_project: z
    .boolean()
    .optional()
    .describe('Asks the person to let it run on the project itself, outside any draft or sandbox.'),
})
type Input = z.infer<typeof inputSchema>

const DESCRIPTION = `Runs a command in bash and gives its output and errors together. The person may be asked first.
- Every call starts a new shell in the project root: cd and variables do not carry over.
- Standard input is empty and there is no terminal, so pass the flags that keep a program from asking.
- Use Read, Edit, Write, Glob and Grep for files, not cat, sed, echo or find: they keep each file's encoding and line ends.
- Of long output you get the start and the end, and a file with the rest.
- For anything that keeps running, set run_in_background instead of using &. It goes on in a terminal tab; read it with BashOutput and end it with KillShell.`

export const describedBash: DescribedTool<Input> = {
  name: 'Bash',
  input: inputSchema,
  summarise: ({ command, description }) => ({
    verb: 'Run',
    code: command,
    aside: description,
    subject: command ?? description,
  }),
}

export function bashTool(terminals: Terminals): Tool<Input> {
  async function startInBackground(command: string, place: BackgroundPlace, context: ToolContext): Promise<ToolResult> {
    const { info } = await terminals.startInBackground({ command, place, owner: context.turn.conversation })
    context.progress({ terminal: info.id })
    return { content: `Started in the background with shell_id ${info.id}. Read its output with BashOutput.` }
  }

  return {
    ...describedBash,
    description: DESCRIPTION,
    kind: 'command',
    needs: ({ command = '', description, on_project: onProject }) => ({ command: { command, description, onProject } }),
    async run(input, context) {
      const { workspace, folder, turn, callId, signal, commandPlace } = context
      const { command, run_in_background: isInBackground } = input
      const cause: Cause = { ...turn, author: 'command', label: command }
      context.progress({ ranIn: commandPlace })
      if (commandPlace !== 'project') {
        if (!isInBackground) return runInCopy(input, cause, context, terminals)
        return startInBackground(command, await folder.holdCopy({ callId, cause, signal }), context)
      }
      const recording = await startRecordingUnlessStopped(cause, context, isInBackground)
      if (!recording) return { content: 'The turn was stopped before the command ran.', isError: true }
      if (!isInBackground) return runOnProject(input, recording, context, terminals)
      context.progress({ run: recording.run })
      return startInBackground(command, { cwd: workspace.root, recording }, context)
    },
  }
}
