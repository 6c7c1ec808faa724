import type { ToolItem } from '../../../shared/conversation'
import { runCalls } from '../../tools/run-calls'
import { summariseCall } from '../../tools/summaries'
import type { DescribedTool, ResultBlock, ToolCall, ToolResult } from '../../tools/types'
import type { MediaBlock, TextBlock, ToolResultBlock, ToolUseBlock } from '../../providers/model'
import { cutMiddle, imageBlock, mapStrings, textBlock } from '../text'
import type { Agent } from './agent'

// An item is for the eye. These keep a long conversation quick to open; the log holds everything.
const INPUT_CHARACTERS = 4000
const OUTPUT_CHARACTERS = 32_000
const LOOKUP_CHARACTERS = 2000

export function toolItemOf({ id, name, input }: ToolCall, tools: DescribedTool[], root: string): ToolItem {
  const shortened = mapStrings(input, (text) => cutMiddle(text, INPUT_CHARACTERS)) as Record<string, unknown>
  const summary = summariseCall({ name, input: shortened }, tools, root)
  return { kind: 'tool', id, name, input: shortened, summary, status: 'running', text: '' }
}

export function finishedItem(item: ToolItem, { content, isError }: ToolResult): ToolItem {
  const text =
    typeof content === 'string'
      ? content
      : content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n')
  const limit = item.summary.isLookup ? LOOKUP_CHARACTERS : OUTPUT_CHARACTERS
  return { ...item, status: isError ? 'error' : 'done', text: cutMiddle(text, limit) }
}

function blockOf(block: ResultBlock): TextBlock | MediaBlock {
  if (block.type === 'text') return textBlock(block.text)
  if (block.type === 'image') return imageBlock(block)
  return { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: block.data } }
}

/** Never empty, since the service refuses empty text. */
export function contentOf({ content }: ToolResult): (TextBlock | MediaBlock)[] {
  const blocks = (typeof content === 'string' ? [textBlock(content)] : content.map(blockOf)).filter(
    (block) => block.type !== 'text' || block.text.trim(),
  )
  return blocks.length > 0 ? blocks : [textBlock('(no output)')]
}

export function resultBlockOf(callId: string, result: ToolResult): ToolResultBlock {
  return {
    type: 'tool_result',
    tool_use_id: callId,
    content: contentOf(result),
    ...(result.isError && { is_error: true }),
  }
}

/** Runs the calls of one reply, shows their progress, and gives their results. */
export async function performCalls({ tools, context, view }: Agent, calls: ToolUseBlock[]): Promise<ToolResultBlock[]> {
  const running = new Map(calls.map((call) => [call.id, toolItemOf(call, tools, context.workspace.root)]))
  for (const item of [...running.values()].slice(1)) view.showUnstored({ ...item, queued: true })
  const results = await runCalls(calls, tools, context, {
    started(callId) {
      const item = running.get(callId)
      if (item && callId !== calls[0]?.id) view.showUnstored({ ...item })
    },
    progress(callId, { output, ...links }) {
      const item = running.get(callId)
      if (!item) return
      if (output) {
        item.text = (item.text + output).slice(-OUTPUT_CHARACTERS)
        view.extend(callId, output)
      }
      if (Object.keys(links).length > 0) view.put({ ...Object.assign(item, links) })
    },
    finished(callId, result) {
      const item = running.get(callId)
      running.delete(callId)
      if (item) view.put(finishedItem(item, result))
    },
  })
  return calls.map(({ id }, index) => resultBlockOf(id, results[index] ?? { content: 'Not run.', isError: true }))
}

/** Answers calls without running them. */
export function refuseCalls({ tools, context, view }: Agent, calls: ToolUseBlock[], reason: string): ToolResultBlock[] {
  const result = { content: reason, isError: true }
  for (const call of calls) view.put(finishedItem(toolItemOf(call, tools, context.workspace.root), result))
  return calls.map(({ id }) => resultBlockOf(id, result))
}
