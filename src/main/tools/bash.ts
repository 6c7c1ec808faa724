import { once } from 'node:events'
import { z } from 'zod'
import { CappedOutput } from '../terminal/capped-output'
import { streamLiveOutput } from '../terminal/live-output'
import { runCommand, type Ending } from '../terminal/run-command'
import type { Terminals } from '../terminal/terminals'
import type { Cause, Recording } from '../workspace/types'
import type { DescribedTool, Tool, ToolContext, ToolResult } from './types'

const DEFAULT_TIMEOUT_MS = 120_000
const LONGEST_TIMEOUT_MS = 600_000
/** Linux passes no single argument of over 128 KiB. */
const LONGEST_COMMAND_BYTES = 120_000

const inputSchema = z.object({
  command: z
    .string()
    .regex(/\S/, 'the command is empty')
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
})
type Input = z.infer<typeof inputSchema>

const DESCRIPTION = `Runs a command in bash and gives its output and errors together. The person may be asked first.
- Every call starts a new shell in the project root: cd and variables do not carry over.
- Standard input is empty and there is no terminal, so pass the flags that keep a program from asking.
- Use Read, Edit, Write, Glob and Grep for files, not cat, sed, echo or find: the person reviews an edit before it is written, but sees a command's changes only afterwards.
- Long output keeps its start and its end.
- For anything that keeps running, set run_in_background instead of using &. It goes on in a terminal tab; read it with BashOutput and end it with KillShell.`

function describeEnding(ending: Ending, timeoutMs: number): string {
  if (ending === 'stopped') return 'The turn was stopped, which ended the command and its processes.'
  if (ending === 'timed-out') {
    const next = 'Give it a longer timeout, or use run_in_background.'
    return `The command timed out after ${timeoutMs / 1000} s, and its processes were ended. ${next}`
  }
  return ending === 0 ? '' : `Exit status ${ending}`
}

async function runToExit(
  input: Input,
  recording: Recording,
  context: ToolContext,
  terminals: Terminals,
): Promise<ToolResult> {
  const { workspace, signal, progress } = context
  const timeoutMs = Math.min(input.timeout ?? DEFAULT_TIMEOUT_MS, LONGEST_TIMEOUT_MS)
  const output = new CappedOutput()
  const live = streamLiveOutput((text) => progress({ output: text }))

  try {
    const ending = await runCommand({
      command: input.command,
      cwd: workspace.root,
      timeoutMs,
      signal,
      onOutput(text) {
        output.add(text)
        live.add(text)
      },
      onLeftRunning: terminals.adopt,
    })
    progress({ ending })
    const parts = [output.take().trimEnd(), describeEnding(ending, timeoutMs)].filter(Boolean)
    return { content: parts.join('\n\n') || '(no output)', isError: ending !== 0 }
  } finally {
    live.end()
    // The command has run, so the agent must hear its result even if history fails.
    const last = await recording.end().catch((error: unknown) => context.report("record a command's changes", error))
    if (last) progress({ entries: recording.entries().map(({ id }) => id) })
  }
}

/** The first command waits for the baseline, which can take long enough for the person to press Stop. */
async function startRecordingUnlessStopped(
  { command, run_in_background: background }: Input,
  context: ToolContext,
): Promise<Recording | undefined> {
  const { workspace, signal, report } = context
  if (signal.aborted) return undefined
  const cause: Cause = { ...context.turn, author: 'command', label: command }
  const beginning = workspace.startRecording(cause, { background })
  const listening = new AbortController()
  const stopped = once(signal, 'abort', { signal: listening.signal }).then(() => undefined)
  const recording = await Promise.race([beginning, stopped]).finally(() => listening.abort())
  if (!recording)
    beginning.then((late) => late.end()).catch((error: unknown) => report('look for changed files', error))
  return recording
}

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
  return {
    ...describedBash,
    description: DESCRIPTION,
    kind: 'command',
    needs: ({ command = '', description }) => ({ command: { command, description } }),
    async run(input, context) {
      const recording = await startRecordingUnlessStopped(input, context)
      if (!recording) return { content: 'The turn was stopped before the command ran.', isError: true }
      if (!input.run_in_background) return runToExit(input, recording, context, terminals)

      const { workspace, turn } = context
      const { info } = await terminals.startInBackground({
        command: input.command,
        cwd: workspace.root,
        recording,
        owner: turn.conversation,
      })
      context.progress({ terminal: info.id })
      return { content: `Started in the background with shell_id ${info.id}. Read its output with BashOutput.` }
    },
  }
}
