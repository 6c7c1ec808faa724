import type { WorkFolder } from '../review/work-folder'
import { UserError } from '../support/errors'
import type { Needs, Tool, ToolResult } from './types'

/** Skips the calls of one reply that counted on an earlier write, when that did not go as the model planned. */
export interface CallSkipper {
  noteWrite(tool: string, needs: Needs, result: ToolResult): void
  /** What to tell the model instead of running this call. */
  reasonToSkip(kind: Tool['kind'], needs: Needs): string | undefined
}

const WHAT_HAPPENED = { failed: 'failed', rejected: 'was rejected', altered: 'was altered by the person' }

function realName(folder: WorkFolder, spelled: string): string {
  try {
    return folder.resolve(spelled).path ?? spelled
  } catch (error) {
    if (error instanceof UserError) return spelled
    throw error
  }
}

export function createCallSkipper(folder: WorkFolder): CallSkipper {
  const unplanned: { tool: string; paths: string[]; outcome: keyof typeof WHAT_HAPPENED }[] = []
  const writtenBy = ({ writes = {} }: Needs): string[] =>
    Object.values(writes).flatMap((spelled) => (spelled === undefined ? [] : [realName(folder, spelled)]))

  return {
    noteWrite(tool, needs, { isError, notAsProposed }) {
      const outcome = notAsProposed ?? (isError ? 'failed' : undefined)
      if (outcome) unplanned.push({ tool, paths: writtenBy(needs), outcome })
    },

    reasonToSkip(kind, needs) {
      if (kind === 'read' || unplanned.length === 0) return undefined
      const paths = writtenBy(needs)
      const cause = unplanned.find(
        (write) =>
          kind === 'command' ||
          (write.paths.some((path) => paths.includes(path)) &&
            (write.outcome === 'failed' || !needs.namesWhatItChanges)),
      )
      if (!cause) return undefined
      const earlier = [cause.tool, ...cause.paths.slice(0, 1)].join(' of ')
      return `Skipped, because an earlier ${earlier} in this reply ${WHAT_HAPPENED[cause.outcome]}. See that result, and send this call again if it still fits.`
    },
  }
}
