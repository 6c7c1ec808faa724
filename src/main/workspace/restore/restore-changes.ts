import type { Author } from '../../../shared/timeline'
import { isLeaf, isSameState, type Change, type FileState } from '../../history/file-state'
import type { RecordedChange } from '../../history/timeline'
import { groupedBy } from '../../support/grouped-by'
import { batchesOf, createYielder } from '../../support/yielding'
import type { Differ } from '../../text/diff/differ'
import { lookIn } from '../access'
import { StaleFileError } from '../errors'
import { observe, SIZE_LIMITS } from '../observe'
import type { TrackedProject } from '../tracked-project'
import { lineagesOf, recordedChangesOf, type Restoring } from './recorded'
import { undoAll, type Undone } from './undo'

/** What a restore would like to do to one path: from `before`, the present, to `after`. */
export interface RestoreChange extends Change {
  /** Later work overlaps what is to be undone. */
  conflict: boolean
  /** History no longer has a content that it needs. */
  isPruned: boolean
  /** The name that the file here had, which the restore would bring back too. */
  oldName?: string
  /** Only its timing ties one of its changes to a command. */
  isInferred: boolean
  authors: Author[]
  ambiguous: boolean
}

const PATHS_PER_QUERY = 500

/** For a path that lies where sweeps do not look. */
async function storePresent(project: TrackedProject, path: string): Promise<FileState> {
  const observation = await observe(project, path, lookIn(project, path), SIZE_LIMITS.ordinary)
  if (!observation) throw new StaleFileError(path)
  if (observation.packed) project.history.contents.save(observation.packed)
  return observation.state
}

/** Needs the queue's lock. */
export async function presentStatesOf(project: TrackedProject, all: string[]): Promise<Map<string, FileState>> {
  const states = new Map<string, FileState>()
  const yieldIfDue = createYielder()
  for (const paths of batchesOf(all, PATHS_PER_QUERY)) {
    const known = project.history.tree.statesAt(paths)
    for (const path of paths)
      states.set(path, known.has(path) ? (known.get(path) ?? null) : await storePresent(project, path))
    await yieldIfDue()
  }
  return states
}

/** Restoring an ignored file by name can be taken back like any change, but does not make the file an ordinary one. */
const isIgnored = (recorded: RecordedChange[]): boolean =>
  recorded.some(({ ignored }) => ignored) && recorded.every(({ ignored, author }) => ignored || author === 'rewind')

/** Every path that the request would change, or with `paths` at least those. Needs the queue's lock. */
export async function restoreChangesOf(
  project: TrackedProject,
  differ: Differ,
  request: Restoring,
): Promise<RestoreChange[]> {
  const { timeline, contents } = project.history
  const recorded = await recordedChangesOf(timeline, request)
  const recordedByPath = groupedBy(recorded, ({ path }) => path)
  const present = await presentStatesOf(project, [...recordedByPath.keys()])
  const undone = request.kind === 'undo' ? await undoAll(contents, differ, recorded, present) : undefined
  const lineages = lineagesOf(recorded)

  const changes = new Map<string, RestoreChange>()
  const yieldIfDue = createYielder()
  for (const [path, own] of recordedByPath) {
    const before = present.get(path) ?? null
    const outcome: Undone = undone?.get(path) ?? { state: own[0]?.before ?? null }
    const after = typeof outcome === 'object' ? outcome.state : before
    await yieldIfDue()
    if (typeof outcome === 'object' && isSameState(after, before)) continue
    changes.set(path, {
      ...{ path, before, after },
      conflict: outcome === 'conflict',
      isPruned: outcome === 'pruned' || (after?.kind === 'file' && !contents.has(after.hash)),
      ignored: isIgnored(own),
      fromUncovered: isLeaf(before) && lineages.get(path)?.isFromUncovered,
      isInferred: own.some(({ inferred }) => inferred),
      authors: [...new Set(own.map(({ author }) => author))],
      ambiguous: own.some(({ ambiguous }) => ambiguous),
    })
  }
  for (const change of changes.values()) {
    const from = lineages.get(change.path)?.from
    if (from !== change.path && isLeaf(change.before) && changes.has(from ?? '')) change.oldName = from
  }
  return [...changes.values()]
}
