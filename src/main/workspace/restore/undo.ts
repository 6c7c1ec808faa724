// Works out what undoing recorded changes leaves of the present files.
import type { Contents } from '../../history/contents'
import { isFolder, isLeaf, isSameState, type FileState, type StoredFile } from '../../history/file-state'
import type { RecordedChange } from '../../history/timeline'
import { createYielder } from '../../support/yielding'
import type { Differ } from '../../text/diff/differ'

/** `conflict`: later work overlaps. `pruned`: a content that the merge needs is gone. */
export type Undone = { state: FileState } | 'conflict' | 'pruned'

/** Changes that follow each other directly count as one, so that what lay between them cannot conflict. Newest first. */
function stepsOf(recorded: RecordedChange[]): RecordedChange[] {
  const movedAway = new Set(recorded.flatMap(({ entry, movedFrom }) => (movedFrom ? [`${entry} ${movedFrom}`] : [])))
  const steps: RecordedChange[] = []
  const open = new Map<string, RecordedChange>()
  for (const change of recorded) {
    const { entry, path, before, after, movedFrom } = change
    const isMove = movedFrom !== undefined || movedAway.has(`${entry} ${path}`)
    const last = open.get(path)
    if (last && !isMove && isSameState(last.after, before)) {
      Object.assign(last, { after, entry })
      continue
    }
    const step = { ...change }
    steps.push(step)
    if (isMove) open.delete(path)
    else open.set(path, step)
  }
  // A move's added half goes first, and takes its deleted half along.
  return steps.sort((a, b) => b.entry - a.entry || Number(Boolean(b.movedFrom)) - Number(Boolean(a.movedFrom)))
}

/** `recorded` is oldest first. A merged file is stored in history, so that none stays in memory. */
export async function undoAll(
  contents: Contents,
  differ: Differ,
  recorded: RecordedChange[],
  present: ReadonlyMap<string, FileState>,
): Promise<Map<string, Undone>> {
  const outcomes = new Map<string, Undone>([...present].map(([path, state]) => [path, { state }]))
  const movedBack = new Set<string>()

  async function merged(path: string, before: StoredFile, after: StoredFile, now: StoredFile): Promise<Undone> {
    if (![before, after].every(({ hash }) => contents.has(hash))) return 'pruned'
    const read = ({ hash }: StoredFile): Promise<Buffer> => contents.read(hash)
    const bytes = await differ.merge({
      path,
      base: await read(after),
      ours: await read(now),
      theirs: await read(before),
    })
    if (!bytes) return 'conflict'
    const packed = await contents.pack(bytes)
    contents.save(packed)
    return {
      state: { ...now, hash: packed.hash, size: bytes.length, mode: now.mode === after.mode ? before.mode : now.mode },
    }
  }

  async function undo({ path, before, after }: RecordedChange, now: FileState): Promise<Undone> {
    if (isSameState(before, after) || isSameState(now, before)) return { state: now }
    if (isSameState(now, after) || (isFolder(now) && isFolder(after) && !isFolder(before))) return { state: before }
    if (before?.kind === 'file' && after?.kind === 'file' && now?.kind === 'file') {
      return contents.has(now.hash) ? merged(path, before, after, now) : 'pruned'
    }
    // A file that was added and is gone again needs no undoing, whatever stands there now.
    return isLeaf(before) || (isLeaf(after) && isLeaf(now)) ? 'conflict' : { state: now }
  }

  /** The file goes back to its old name as it is now. */
  function moveBack({ entry, path, movedFrom = '' }: RecordedChange, now: FileState): boolean {
    const origin = outcomes.get(movedFrom)
    if (!isLeaf(now) || typeof origin !== 'object' || origin.state !== null) return false
    outcomes.set(movedFrom, { state: now }).set(path, { state: null })
    movedBack.add(`${entry} ${movedFrom}`)
    return true
  }

  const yieldIfDue = createYielder()
  for (const step of stepsOf(recorded)) {
    const outcome = outcomes.get(step.path)
    if (typeof outcome !== 'object' || movedBack.has(`${step.entry} ${step.path}`)) continue
    if (!step.movedFrom || !moveBack(step, outcome.state)) outcomes.set(step.path, await undo(step, outcome.state))
    await yieldIfDue()
  }
  return outcomes
}
