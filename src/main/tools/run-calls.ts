import pLimit from 'p-limit'
import { z } from 'zod'
import { codeOf, messageOf, UserError } from '../support/errors'
import { Refusal } from './refusals'
import { trackSetbacks } from './setbacks'
import type { AgentContext, CallListener, Tool, ToolCall, ToolResult } from './types'

const MAX_READS_AT_ONCE = 8

const failure = (content: string): ToolResult => ({ content, isError: true })

async function runCall(call: ToolCall, tool: Tool, context: AgentContext, listener: CallListener): Promise<ToolResult> {
  const input = tool.input.safeParse(call.input)
  if (!input.success) {
    return failure(
      `The input of ${tool.name} is not valid. Correct it and send the call again.\n${z.prettifyError(input.error)}`,
    )
  }
  try {
    return await tool.run(input.data, {
      ...context,
      callId: call.id,
      progress: (update) => listener.progress(call.id, update),
    })
  } catch (error) {
    if (error instanceof Refusal) return { ...failure(error.message), refusal: error.reason.kind }
    if (context.signal.aborted) return failure('The turn was stopped before this call finished.')
    if (error instanceof UserError) return failure(error.message)
    // A system error is the file's or the machine's. Anything else is a fault of Stet's.
    if (codeOf(error) === undefined) context.report(`run ${tool.name}`, error)
    return failure(`${tool.name} failed: ${messageOf(error)}`)
  }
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
  const setbacks = trackSetbacks(context.workspace.root)

  async function resultOf(call: ToolCall, tool: Tool | undefined): Promise<ToolResult> {
    if (context.signal.aborted) return failure('Not run, because the turn was stopped.')
    if (!tool)
      return failure(`There is no tool named ${call.name}. Use one of: ${tools.map(({ name }) => name).join(', ')}.`)
    const skipped = setbacks.reasonToSkip(call, tool)
    if (skipped !== undefined) return failure(skipped)
    const result = await runCall(call, tool, context, listener)
    if (tool.kind === 'write') setbacks.note(call, result)
    return result
  }

  const limit = pLimit(MAX_READS_AT_ONCE)
  const answers: Promise<ToolResult>[] = []
  for (const call of calls) {
    const tool = tools.find(({ name }) => name === call.name)
    const runsAlone = tool !== undefined && tool.kind !== 'read'
    if (runsAlone) await Promise.all(answers)
    const answer = limit(async () => {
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
