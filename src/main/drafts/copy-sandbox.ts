import { join } from 'node:path'
import { ancestorsOf, nameOf } from '../history/project-path'
import { readPlaced, replacePlaced } from '../sandbox/layers'
import { openSandbox } from '../sandbox/sandbox'
import type { Sandbox, SandboxOptions } from '../sandbox/types'
import type { CopySummary } from './copy/copy'

/** A copy's sandbox, kept in step with its folder. */
export interface CopySandbox {
  sandbox: Sandbox
  /** Call it after each update and write. It mounts again if it must, which ends all that runs inside. */
  follow(summary: CopySummary): Promise<void>
}

export function openCopySandbox(options: Omit<SandboxOptions, 'lent'>, first: CopySummary): CopySandbox {
  let current = first
  const sandbox = openSandbox({
    ...options,
    lent: first.toLend,
    async access() {
      const access = await options.access()
      const denied = current.notCopied.hidden.map((path) => join(options.projectRoot, path))
      return { ...access, hidden: [...access.hidden, ...denied] }
    },
  })
  // A link shows the project's folder as it is, but a layer below an overlay must not change, and a clone goes stale.
  const keyOf = ({ toLend, lentVersion }: CopySummary): string =>
    JSON.stringify([toLend, sandbox.kind === 'none' || lentVersion])

  return {
    sandbox,
    async follow(summary) {
      const isStale = keyOf(summary) !== keyOf(current)
      current = summary
      if (isStale) await sandbox.remount(summary.toLend)
    },
  }
}

/**
 * Takes lent folders out of the copy where files of its own are about to be: at `paths`, and in what is `lent` no
 * longer. Otherwise the sandbox would clear those places at its next start, and the files with them.
 */
export async function makeWay(
  place: { root: string; layers: string },
  coming: { paths: Iterable<string>; lent: string[] },
  sandbox?: Sandbox,
): Promise<void> {
  const placed = Object.entries(readPlaced(place.layers))
  if (placed.length === 0) return
  const wayTo = (path: string): string[] => [...ancestorsOf(path), path]
  const [needed, lent] = [new Set([...coming.paths].flatMap(wayTo)), new Set(coming.lent)]
  const staying = placed.filter(
    ([path]) => !needed.has(path) && (nameOf(path) === '.git' || wayTo(path).some((folder) => lent.has(folder))),
  )
  if (staying.length === placed.length) return
  await sandbox?.remount()
  await replacePlaced(place.layers, place.root, Object.fromEntries(staying))
}
