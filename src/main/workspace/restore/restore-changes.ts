import type { Author, RestoreRequest } from '../../../shared/timeline'
import { isFolder, isLeaf, isSameState, type Change, type FileState, type StoredFile } from '../../history/file-state'
import { batchesOf, createYielder } from '../../support/yielding'
import type { RecordedChange } from '../../history/timeline'
import { UserError } from '../../support/errors'
import { hash as hashOf } from '../../support/hash'
import type { Differ } from '../../text/diff/differ'
import { lookAt } from '../disk'
import { StaleFileError } from '../errors'
import { observe, SIZE_LIMITS } from '../observe'
import type { TrackedProject } from '../tracked-project'

/** What a restore would like to do to one path: from `before`, the present, to `after`. */
export interface RestoreChange extends Change {
  /** Later work overlaps what is to be undone. */
  conflict: boolean
  /** The bytes of `after`, when a merge made them. */
  merged?: Buffer
  authors: Author[]
  ambiguous: boolean
}

type Outcome = { state: FileState; merged?: Buffer }

const PATHS_PER_QUERY = 500

export const entriesOf = (request: RestoreRequest): number[] =>
  request.kind === 'rewind' ? [request.entry] : [...new Set(request.entries)].sort((a, b) => a - b)

/** Every path that the request would change, whatever its `paths`; or just the path `only`. Needs the queue's lock. */
export async function restoreChangesOf(
  project: TrackedProject,
  differ: Differ,
  request: RestoreRequest,
  only?: string,
): Promise<RestoreChange[]> {
  const { timeline, tree } = project.history
  for (const id of entriesOf(request)) {
    if (timeline.entry(id, 0).pruned) {
      throw new UserError(
        `The contents of #${id} were pruned to keep history under its limit, so it cannot be taken back.`,
      )
    }
  }
  const which = request.kind === 'rewind' ? { from: request.entry } : { entries: request.entries }
  const recordedByPath = new Map<string, RecordedChange[]>()
  const yieldIfDue = createYielder()
  for (const change of timeline.changes({ ...which, path: only })) {
    if (!recordedByPath.get(change.path)?.push(change)) recordedByPath.set(change.path, [change])
    await yieldIfDue()
  }

  const states = new Map<string, FileState>()
  for (const paths of batchesOf([...recordedByPath.keys()], PATHS_PER_QUERY)) {
    for (const [path, state] of tree.statesAt(paths)) states.set(path, state)
    await yieldIfDue()
  }

  const changes: RestoreChange[] = []
  for (const [path, recorded] of recordedByPath) {
    const known = states.get(path)
    const present = known === undefined ? await storePresent(project, path) : known
    const outcome: Outcome | undefined =
      request.kind === 'rewind'
        ? { state: recorded[0]?.before ?? null }
        : await undoAll(project, differ, recorded, present)
    await yieldIfDue()
    if (outcome && isSameState(outcome.state, present)) continue
    changes.push({
      path,
      before: present,
      after: outcome ? outcome.state : present,
      merged: outcome?.merged,
      conflict: !outcome,
      ignored: isIgnored(recorded),
      authors: [...new Set(recorded.map(({ author }) => author))],
      ambiguous: recorded.some(({ ambiguous }) => ambiguous),
    })
  }
  return changes
}

/** Restoring an ignored file by name can be taken back like any change, but does not make the file an ordinary one. */
const isIgnored = (recorded: RecordedChange[]): boolean =>
  recorded.some(({ ignored }) => ignored) && recorded.every(({ ignored, author }) => ignored || author === 'rewind')

/** For a path that lies where sweeps do not look. */
async function storePresent(project: TrackedProject, path: string): Promise<FileState> {
  const observation = await observe(project, path, lookAt(project.root, path), SIZE_LIMITS.ordinary)
  if (!observation) throw new StaleFileError(path)
  if (observation.packed) project.history.contents.save(observation.packed)
  return observation.state
}

/** Changes that follow each other directly count as one, so that what lay between them cannot conflict. */
function joined(recorded: Change[]): Change[] {
  const runs: Change[] = []
  for (const change of recorded) {
    const last = runs.at(-1)
    if (last && isSameState(last.after, change.before)) last.after = change.after
    else runs.push({ ...change })
  }
  return runs
}

/** Undefined on a conflict. */
async function undoAll(
  project: TrackedProject,
  differ: Differ,
  recorded: Change[],
  present: FileState,
): Promise<Outcome | undefined> {
  const bytesOf = ({ hash }: StoredFile): Promise<Buffer> => project.history.contents.read(hash)
  let outcome: Outcome = { state: present }
  for (const { path, before, after } of joined(recorded).reverse()) {
    const now = outcome.state
    if (isSameState(before, after) || isSameState(now, before)) continue
    if (isSameState(now, after) || (isFolder(now) && isFolder(after) && !isFolder(before))) {
      outcome = { state: before }
    } else if (before?.kind === 'file' && after?.kind === 'file' && now?.kind === 'file') {
      const ours = outcome.merged ?? (await bytesOf(now))
      const merged = await differ.merge({ path, base: await bytesOf(after), ours, theirs: await bytesOf(before) })
      if (!merged) return undefined
      const mode = now.mode === after.mode ? before.mode : now.mode
      outcome = { state: { ...now, hash: await hashOf(merged), size: merged.length, mode }, merged }
    } else if (isLeaf(before) || isLeaf(after)) {
      // A file that was added and is gone again needs no undoing, whatever stands there now.
      if (!isLeaf(before) && !isLeaf(now)) continue
      return undefined
    }
  }
  return outcome
}
