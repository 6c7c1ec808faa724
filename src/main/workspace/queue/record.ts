import { isFolder, isLeaf, isSameState, type Change, type FileState } from '../../history/file-state'
import { parentOf } from '../../history/project-path'
import type { Origin } from '../../history/timeline'
import { lookIn } from '../access'
import { modeOf } from '../disk'
import type { TrackedProject } from '../tracked-project'
import { removeIntent, type Intent } from './intents'

/** Fills in the mode that the system gave a new file or folder. */
function asWritten(project: TrackedProject, path: string, state: FileState): FileState {
  if ((state?.kind !== 'file' && state?.kind !== 'folder') || state.mode !== undefined) return state
  const stats = lookIn(project, path)
  return stats ? { ...state, mode: modeOf(stats) } : state
}

/** What changed at these paths since the last sweep. It comes first on the timeline, under its own cause. */
function unsweptChanges({ history }: TrackedProject, changes: Change[]): Change[] {
  const states = history.tree.statesAt(changes.map(({ path }) => path))
  return changes.flatMap(({ path, before, after }) => {
    const known = states.get(path)
    // A baseline that runs alongside may have read the new state already.
    if (known === undefined || known?.kind === 'unstored' || isSameState(known, after)) return []
    return isSameState(known, before) || isFolder(known) ? [] : [{ path, before: known, after: before }]
  })
}

/** Turns an intent into an entry of the steps that were done, and gives its id. */
export function record(project: TrackedProject, intent: Intent, done: Change[], inferOrigin: () => Origin): number {
  const { db, tree, timeline } = project.history
  const changes = done.map(({ path, before, after }) => ({ path, before, after: asWritten(project, path, after) }))
  // A restore leaves an ignored file ignored, or the person's next change to it would count as an ordinary one.
  const ignored = new Set(intent.pins ? [] : tree.ignoredAmong(done.map(({ path }) => path)))
  for (const change of done) if (change.ignored) ignored.add(change.path)
  const folders = new Set(changes.map(({ path }) => parentOf(path)))
  return db.transaction(() => {
    // A restore starts from a sweep, and so from the tree's own states.
    const unswept = intent.pins ? unsweptChanges(project, changes) : []
    if (unswept.length > 0) timeline.append({ ...inferOrigin(), head: intent.origin.head }, unswept)

    for (const { path, before, after } of changes) {
      if (isFolder(after) && !isFolder(before)) tree.markKnown([[path, null]])
    }
    const unknown = new Set([...folders].filter((folder) => !tree.isSwept(folder)))
    tree.put(
      changes.map(({ path, before, after }) => {
        const pinned = (isLeaf(before) || isLeaf(after)) && (intent.pins || unknown.has(parentOf(path)))
        return { path, state: after, stamp: null, ignored: ignored.has(path), pinned }
      }),
    )
    for (const { path, before, after } of changes) {
      if (isFolder(before) && !isFolder(after)) tree.forget(path)
    }
    removeIntent(db, intent)
    return timeline.append(intent.origin, changes)
  })
}
