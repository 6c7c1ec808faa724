import { UserError } from '../support/errors'
import { resolvePath } from '../workspace/paths'
import type { Tool, ToolCall, ToolResult } from './types'

/** The writes of one reply that did not go as the model planned, and the later calls that counted on them. */
export interface Setbacks {
  note(call: ToolCall, result: ToolResult): void
  /** What to tell the model instead of running this call. */
  reasonToSkip(call: ToolCall, tool: Tool): string | undefined
}

const PATH_KEYS = ['file_path', 'notebook_path', 'from', 'to']

const WHAT_HAPPENED = { failed: 'failed', rejected: 'was rejected', altered: 'was altered by the person' }

function realName(root: string, spelled: string): string {
  try {
    return resolvePath(root, spelled).path ?? spelled
  } catch (error) {
    if (error instanceof UserError) return spelled
    throw error
  }
}

/** The input need not be valid: a malformed write is a failed one. */
function pathsOf(root: string, { input }: ToolCall): string[] {
  const entries: [string, unknown][] = Object.entries(input ?? {})
  return entries.flatMap(([key, value]) =>
    PATH_KEYS.includes(key) && typeof value === 'string' ? [realName(root, value)] : [],
  )
}

/** It names the text or the cell that it changes, so it is still safe on a file that is not as the model expects. */
function namesItsPlace({ name, input }: ToolCall): boolean {
  if (name !== 'NotebookEdit') return name === 'Edit' || name === 'MultiEdit'
  return !/^cell-\d+$/.test(String((input as { cell_id?: unknown } | null)?.cell_id))
}

export function trackSetbacks(root: string): Setbacks {
  const setbacks: { tool: string; paths: string[]; kind: keyof typeof WHAT_HAPPENED }[] = []
  return {
    note(call, { isError, setback }) {
      const kind = setback ?? (isError ? 'failed' : undefined)
      if (kind) setbacks.push({ tool: call.name, paths: pathsOf(root, call), kind })
    },

    reasonToSkip(call, tool) {
      if (tool.kind === 'read' || setbacks.length === 0) return undefined
      const paths = pathsOf(root, call)
      const cause = setbacks.find(
        (setback) =>
          tool.kind === 'command' ||
          (setback.paths.some((path) => paths.includes(path)) && (setback.kind === 'failed' || !namesItsPlace(call))),
      )
      if (!cause) return undefined
      const earlier = [cause.tool, ...cause.paths.slice(0, 1)].join(' of ')
      return `Skipped, because an earlier ${earlier} in this reply ${WHAT_HAPPENED[cause.kind]}. See that result, and send this call again if it still fits.`
    },
  }
}
