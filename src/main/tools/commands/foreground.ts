// Runs a Bash call to its end, on the project or in a copy of it.
import type { Ending } from '../../../shared/draft'
import { looksLikeATest, withFailingPipes } from '../../review/draft/test-commands'
import type { ProgramPlace } from '../../support/program'
import { AgentOutput } from '../../terminal/capped-output'
import { streamLiveOutput } from '../../terminal/live-output'
import { CONVERSATION_VARIABLE } from '../../terminal/programs'
import { runCommand } from '../../terminal/run-command'
import type { Terminals } from '../../terminal/terminals'
import { paragraphs } from '../../text/words'
import type { Cause, Recording } from '../../workspace/types'
import type { ToolContext, ToolResult } from '../types'
import { effectsInWords, refusedInWords } from './effects'
import { endRecording } from './recording'

export const DEFAULT_TIMEOUT_MS = 120_000
export const LONGEST_TIMEOUT_MS = 600_000
const MOST_SAVED_CHARACTERS = 10_000_000

interface Input {
  command: string
  timeout?: number
}

const timeoutOf = ({ timeout = DEFAULT_TIMEOUT_MS }: Input): number => Math.min(timeout, LONGEST_TIMEOUT_MS)

function endingInWords(ending: Ending, input: Input): string {
  if (ending === 'stopped') return 'The turn was stopped, which ended the command and its processes.'
  if (ending === 'timed-out') {
    const next = 'Give it a longer timeout, or use run_in_background.'
    return `The command timed out after ${timeoutOf(input) / 1000} s, and its processes were ended. ${next}`
  }
  return ending === 0 ? '' : `Exit status ${ending}`
}

const resultOf = (input: Input, ending: Ending, output: string, effects?: string): ToolResult => ({
  content: paragraphs(output.trimEnd(), endingInWords(ending, input), effects) || '(no output)',
  isError: ending !== 0,
})

async function execute(
  input: Input,
  place: Pick<ProgramPlace, 'cwd'> & Partial<ProgramPlace>,
  { signal, progress, turn, outputs, workspace }: ToolContext,
  terminals: Pick<Terminals, 'adopt'>,
): Promise<{ ending: Ending; output: string }> {
  const output = new AgentOutput(MOST_SAVED_CHARACTERS)
  const live = streamLiveOutput((text) => progress({ output: text }))
  const ending = await runCommand({
    ...place,
    command: input.command,
    env: { [CONVERSATION_VARIABLE]: turn.conversation ?? '' },
    timeoutMs: timeoutOf(input),
    signal,
    onOutput(text) {
      output.add(text)
      live.add(text)
    },
    onLeftRunning: (leftover) => terminals.adopt(leftover),
  }).finally(live.end)
  const { sent, whole } = output.take()
  const note = whole && (await outputs.save(whole.replaceAll(place.cwd, () => workspace.root)))
  return { ending, output: note ? paragraphs(sent.trimEnd(), note) : sent }
}

export async function runOnProject(
  input: Input,
  recording: Recording,
  context: ToolContext,
  terminals: Pick<Terminals, 'adopt'>,
): Promise<ToolResult> {
  const { workspace, progress } = context
  try {
    const { ending, output } = await execute(input, { cwd: workspace.root }, context, terminals)
    progress({ ending })
    return resultOf(input, ending, output)
  } finally {
    await endRecording(recording, context)
  }
}

export async function runInCopy(
  input: Input,
  cause: Cause,
  context: ToolContext,
  terminals: Pick<Terminals, 'adopt'>,
): Promise<ToolResult> {
  const { folder, callId, signal, progress, settings } = context
  const isTest = looksLikeATest(input.command) || settings.current().checks.includes(input.command)
  const command = isTest && folder.draft !== undefined ? withFailingPipes(input.command) : input.command
  const ran = await folder.runInCopy({
    ...{ command: input.command, callId, cause, signal },
    async execute(place) {
      const executed = await execute({ ...input, command }, place, context, terminals)
      // Its changes may now wait on a card for long.
      progress({ ending: executed.ending })
      return executed
    },
  })
  const { ending, output, walls, lentWrites } = ran
  const effects = effectsInWords(ran, folder.draft !== undefined)
  if (effects) progress({ walls, lentWrites, effects })
  return resultOf(input, ending, output, paragraphs(refusedInWords(ran.refused), effects))
}
