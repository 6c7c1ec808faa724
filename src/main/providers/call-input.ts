import type { ToolUseBlock } from './model'

export const MALFORMED = { input: {}, isMalformed: true } as const

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Input that is cut off or malformed becomes empty, so that no half of it can pass for a whole call. */
export function inputOf(json: string): Pick<ToolUseBlock, 'input' | 'isMalformed'> {
  // Some servers send nothing at all for a tool that takes nothing.
  if (!json.trim()) return { input: {} }
  try {
    const input: unknown = JSON.parse(json)
    return isRecord(input) ? { input } : MALFORMED
  } catch {
    return MALFORMED
  }
}
