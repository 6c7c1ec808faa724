// Finds the recorded changes that a restore is about, without reading those of files that were not chosen.
import type { RestoreRequest } from '../../../shared/timeline'
import { ancestorsOf } from '../../history/project-path'
import type { ChangeFilter, RecordedChange, Timeline } from '../../history/timeline'
import { createYielder } from '../../support/yielding'

export type Restoring = RestoreRequest & {
  /** Chooses what lies in these folders too, as a whole restore would. It names none of it. */
  folders?: string[]
}

/** Oldest first, by the ids that they have now. Throws UserError when one does not exist. */
export function entriesOf(timeline: Pick<Timeline, 'entry'>, request: RestoreRequest): number[] {
  const asked = request.kind === 'rewind' ? [request.entry] : request.entries
  return [...new Set(asked.map((id) => timeline.entry(id, 0).id))].sort((a, b) => a - b)
}

export const filterOf = (timeline: Timeline, request: RestoreRequest): ChangeFilter =>
  request.kind === 'rewind' ? { from: entriesOf(timeline, request)[0] ?? 0 } : { entries: entriesOf(timeline, request) }

/** The chosen paths, every name that those files had or got, and the folders above them. */
function pathsConcerned(timeline: Timeline, filter: ChangeFilter, { paths = [], folders = [] }: Restoring): string[] {
  const found = new Set([...paths, ...folders.flatMap((folder) => timeline.pathsIn(folder, filter))])
  for (let fresh = [...found]; fresh.length > 0;) {
    fresh = timeline.otherNamesOf(fresh, filter).filter((path) => !found.has(path))
    for (const path of fresh) found.add(path)
  }
  return [...new Set([...found].flatMap((path) => [path, ...ancestorsOf(path)]))]
}

/** Oldest first. */
export async function recordedChangesOf(timeline: Timeline, request: Restoring): Promise<RecordedChange[]> {
  const filter = filterOf(timeline, request)
  const paths = request.paths && pathsConcerned(timeline, filter, request)
  const skipsUndone = request.kind === 'undo' && (request.toMessage ?? request.skipsUndone)
  const isUndone = skipsUndone ? timeline.undoneChanges(request.entries) : undefined
  return collectChanges(timeline.changes({ ...filter, paths }), isUndone)
}

/** Lets other work run meanwhile. */
export async function collectChanges(
  changes: Iterable<RecordedChange>,
  isLeftOut?: (change: RecordedChange) => boolean,
): Promise<RecordedChange[]> {
  const recorded: RecordedChange[] = []
  const yieldIfDue = createYielder()
  for (const change of changes) {
    if (!isLeftOut?.(change)) recorded.push(change)
    await yieldIfDue()
  }
  return recorded
}

/** For each path that a file ended up at, what is known of where it came from. */
export function lineagesOf(recorded: RecordedChange[]): Map<string, { from?: string; isFromUncovered?: boolean }> {
  type Lineages = ReturnType<typeof lineagesOf>
  const lineages: Lineages = new Map()
  let updates: [string, ReturnType<Lineages['get']>][] = []
  for (const [index, { entry, path, after, movedFrom, fromUncovered }] of recorded.entries()) {
    if (movedFrom) updates.push([path, lineages.get(movedFrom) ?? { from: movedFrom }])
    else if (fromUncovered) updates.push([path, { isFromUncovered: true }])
    else if (!after) updates.push([path, undefined])
    // The changes of one entry happened at once.
    if (recorded[index + 1]?.entry === entry) continue
    for (const [at, lineage] of updates) void (lineage ? lineages.set(at, lineage) : lineages.delete(at))
    updates = []
  }
  return lineages
}
