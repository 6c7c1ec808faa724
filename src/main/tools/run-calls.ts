import pLimit from 'p-limit'
import { z } from 'zod'
import { codeOf, messageOf, UserError } from '../support/errors'
import { authorise } from './authorise'
import { findTool } from './find-tool'
import { takeInput } from './input'
import { Refusal } from './refusals'
import { createCallSkipper } from './skipped-calls'
import type { AgentContext, CallListener, Needs, Tool, ToolCall, ToolContext, ToolResult } from './types'

const MAX_READS_AT_ONCE = 8

const failure = (content: string): ToolResult => ({ content, isError: true })

const withNote = ({ content, ...rest }: ToolResult, text: string): ToolResult => ({
  ...rest,
  content: typeof content === 'string' ? `${content}\n\n${text}` : [...content, { type: 'text', text }],
})

async function authoriseAndRun(tool: Tool, input: unknown, needs: Needs, context: ToolContext): Promise<ToolResult> {
  await tool.checkInput?.(input, context)
  const { paths, commandPlace } = await authorise(input, needs, context)
  return tool.run(input, { ...context, commandPlace }, paths)
}

const invalidInput = (tool: string, error: z.ZodError): ToolResult =>
  failure(`The input of ${tool} is not valid. Correct it and send the call again.\n${z.prettifyError(error)}`)

function failureOf(
  error: unknown,
  tool: string,
  { signal, report }: Pick<AgentContext, 'signal' | 'report'>,
): ToolResult {
  if (error instanceof Refusal) return { ...failure(error.message), refusal: error.reason.kind }
  if (signal.aborted) return failure('The turn was stopped before this call finished.')
  if (error instanceof UserError) return failure(error.message)
  // A system error is the file's or the machine's. Anything else is a fault of Stet's.
  if (codeOf(error) === undefined) report(`run ${tool}`, error)
  return failure(`${tool} failed: ${messageOf(error)}`)
}

/**
 * Answers every call of one reply, in order, also after Stop. Neighbouring reads run side by side.
 * A write or a command starts once all calls before it are done, and those after it wait for it.
 */
export async function runCalls(
  calls: ToolCall[],
  tools: Tool[],
  context: AgentContext,
  listener: CallListener,
): Promise<ToolResult[]> {
  const { root } = context.workspace
  const skipper = createCallSkipper(context.folder)

  async function runUnlessSkipped({ id, input: sent }: ToolCall, tool: Tool): Promise<ToolResult> {
    const { parsed: input, usable, unknownFields } = takeInput(tool.input, sent)
    const needs = tool.needs(usable, root)
    const skipped = skipper.reasonToSkip(tool.kind, needs)
    if (skipped !== undefined) return failure(skipped)
    const callContext: ToolContext = {
      ...context,
      callId: id,
      tool: tool.name,
      progress: (update) => listener.progress(id, update),
    }
    const result = input.success
      ? await authoriseAndRun(tool, input.data, needs, callContext).catch((error: unknown) =>
          failureOf(error, tool.name, context),
        )
      : invalidInput(tool.name, input.error)
    if (tool.kind === 'write') skipper.noteWrite(tool.name, needs, result)
    return unknownFields.length > 0
      ? withNote(result, `[${tool.name} has no ${unknownFields.join(' or ')}, so that was ignored.]`)
      : result
  }

  async function resultOf(call: ToolCall, tool: Tool | undefined): Promise<ToolResult> {
    if (context.signal.aborted) return failure('Not run, because the turn was stopped.')
    if (!tool) {
      const names = tools.flatMap(({ name, declare }) => (declare ? [] : name))
      return failure(`There is no tool named ${call.name}. Use one of: ${names.join(', ')}.`)
    }
    if (call.isMalformed)
      return failure(`The input of ${tool.name} is not valid JSON, so it was not run. Send the call again.`)
    return runUnlessSkipped(call, tool).catch((error: unknown) => failureOf(error, tool.name, context))
  }

  const limit = pLimit(MAX_READS_AT_ONCE)
  const answers: Promise<ToolResult>[] = []
  for (const call of calls) {
    const tool = findTool(tools, call.name)
    const runsAlone = tool !== undefined && tool.kind !== 'read'
    if (runsAlone) await Promise.all(answers)
    const answer = limit(async () => {
      listener.started?.(call.id)
      const result = await resultOf(call, tool)
      listener.finished(call.id, result)
      return result
    })
    answers.push(answer)
    if (runsAlone) await answer
  }
  const results = await Promise.all(answers)
  context.reads.endReply()
  return results
}
