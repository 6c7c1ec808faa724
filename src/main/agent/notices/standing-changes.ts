import type { ChangeKind } from '../../../shared/diff'
import { changeKindOf, isLeaf, isSameState, type FileState } from '../../history/file-state'
import type { RecordedChange } from '../../history/timeline'

export interface StandingChange {
  change: ChangeKind
  /** Those whose work is still in the file, oldest first. */
  entries: number[]
}

/** What is left of `changes` for each file. A change back to an earlier state cancels all that came between. */
export function standingChangesOf(changes: Iterable<RecordedChange>): Map<string, StandingChange> {
  const standing = new Map<string, { entry: number; before: FileState; after: FileState }[]>()
  for (const { path, entry, before, after } of changes) {
    if (!isLeaf(before) && !isLeaf(after)) continue
    const steps = standing.get(path) ?? []
    const cancelled = steps.findIndex((step) => isSameState(step.before, after))
    standing.set(path, cancelled < 0 ? [...steps, { entry, before, after }] : steps.slice(0, cancelled))
  }
  const net = new Map<string, StandingChange>()
  for (const [path, steps] of standing) {
    const [first, last] = [steps[0], steps.at(-1)]
    if (!first || !last) continue
    const change = changeKindOf({ path, before: first.before, after: last.after })
    net.set(path, { change, entries: steps.map(({ entry }) => entry) })
  }
  return net
}
