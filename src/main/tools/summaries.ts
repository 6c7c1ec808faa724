import type { CallSummary } from '../../shared/conversation'
import { findTool } from './find-tool'
import { takeInput } from './input'
import type { DescribedTool, ToolCall } from './types'

/** The input is whatever the model sent, so any field may be missing or of the wrong type. */
export function summariseCall(
  { name, input }: Omit<ToolCall, 'id'>,
  tools: DescribedTool[],
  root: string,
): CallSummary {
  const tool = findTool(tools, name)
  return tool ? tool.summarise(takeInput(tool.input, input).usable, root) : { verb: name }
}

export const shortPath = (spelled: string | undefined, root: string): string | undefined =>
  spelled?.startsWith(root) && /[\\/]/.test(spelled.charAt(root.length)) ? spelled.slice(root.length + 1) : spelled

export const callOnPath = (verb: string, spelled: string | undefined, root: string): CallSummary => ({
  verb,
  path: shortPath(spelled, root),
  subject: spelled,
})

/** Undefined for a search of the whole project. */
export function searchedIn(root: string, folder: string | undefined, glob?: string): string | undefined {
  const named = [shortPath(folder, root), glob].filter((each) => each && each !== '.' && each !== root)
  return named.length > 0 ? `in ${named.join(', ')}` : undefined
}
