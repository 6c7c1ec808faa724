// Settles which of a restore's changes are made, and gives the reason for each that is not.
import type { LeftAlone } from '../../../shared/timeline'
import { hashesIn, isFolder, isLeaf, isSameState, WHY_UNSTORED } from '../../history/file-state'
import { ancestorsOf } from '../../history/project-path'
import type { Restoring } from './recorded'
import type { RestoreChange } from './restore-changes'

export interface Choice {
  changes: Map<string, RestoreChange>
  conflicts: string[]
  leftAlone: LeftAlone[]
}

type Reason = Omit<LeftAlone, 'path' | 'selectable'>

const SELECTABLE: LeftAlone['kind'][] = ['ignored', 'last-copy', 'inferred', 'unstored']

/** The two ends of a rename, while nothing else has taken either name, are restored together or not at all. */
function renamesAmong(candidates: RestoreChange[]): Map<RestoreChange, RestoreChange> {
  const byPath = new Map(candidates.map((change) => [change.path, change]))
  return new Map(
    candidates.flatMap((change) => {
      const origin = byPath.get(change.oldName ?? '')
      return origin && change.after === null && origin.before === null && isLeaf(origin.after) ? [[change, origin]] : []
    }),
  )
}

function whyImpossible({ after, before, ignored, isPruned }: RestoreChange): Reason | undefined {
  if (isPruned) return { kind: 'pruned', reason: 'History no longer has its earlier content.' }
  if (after?.kind === 'unstored' && !isSameState(after, before)) {
    return { kind: 'lost', reason: `Its earlier content ${WHY_UNSTORED[after.reason]}, so there is no copy.` }
  }
  if (ignored && isFolder(after) && !isFolder(before)) {
    return { kind: 'lost', reason: 'It was an ignored folder, so history has no copy of what was in it.' }
  }
  return undefined
}

/** Why it is made only when it is named. */
function whyHeldBack(
  { ignored, isInferred, fromUncovered, authors }: RestoreChange,
  request: Restoring,
): Reason | undefined {
  if (fromUncovered) {
    return { kind: 'last-copy', reason: 'It may be all that is left of something ignored or too large for history.' }
  }
  const isDoubted =
    request.kind === 'undo' && (request.toMessage || (request.skipsUndone && authors.includes('outside')))
  if (isInferred && isDoubted) {
    return { kind: 'inferred', reason: 'It changed while a command ran, so the change may be your own.' }
  }
  return ignored ? { kind: 'ignored', reason: 'It is ignored, so it is restored only by name.' } : undefined
}

function chooserOf(
  { paths, folders = [] }: Restoring,
  candidates: RestoreChange[],
): (change: RestoreChange) => boolean {
  if (!paths) return () => true
  const [named, wholeFolders] = [new Set(paths), new Set(folders)]
  const isPicked = ({ path }: RestoreChange): boolean =>
    named.has(path) || wholeFolders.has('') || ancestorsOf(path).some((folder) => wholeFolders.has(folder))
  const picked = candidates.filter(isPicked).flatMap(({ path, oldName = path }) => [path, oldName])
  const theirFolders = new Set([...paths, ...picked].flatMap(ancestorsOf))
  return (change) => {
    const { path, before, after } = change
    return isPicked(change) || (theirFolders.has(path) && !isLeaf(before) && !isLeaf(after) && !(before && after))
  }
}

/** Leaves a file whose content belongs at a path that is not being restored. */
function spareLastCopies(choice: Choice, candidates: RestoreChange[], named: Set<string>): void {
  const isRestored = (path: string): boolean => choice.changes.has(path)
  for (let isSettled = false; !isSettled;) {
    const others = candidates.filter(({ path, before, after }) => !isRestored(path) && !isSameState(before, after))
    const homes = new Map(others.flatMap(({ path, after }) => hashesIn([after]).map((hash) => [hash, path])))
    const comingBack = new Set(hashesIn([...choice.changes.values()].map(({ after }) => after)))
    isSettled = true
    for (const { path, before, after, oldName } of choice.changes.values()) {
      if (named.has(path) || before?.kind !== 'file' || before.size === 0 || comingBack.has(before.hash)) continue
      const home = oldName !== undefined && !isRestored(oldName) ? oldName : after ? undefined : homes.get(before.hash)
      if (home === undefined) continue
      const reason = `It is the last copy of ${home}, which is not being restored.`
      choice.leftAlone.push({ path, kind: 'last-copy', reason, selectable: true })
      isSettled = !choice.changes.delete(path)
    }
  }
}

export function choose(candidates: RestoreChange[], request: Restoring): Choice {
  const choice: Choice = { changes: new Map(), conflicts: [], leftAlone: [] }
  const named = new Set(request.paths)
  const isChosen = chooserOf(request, candidates)

  function whyLeft(change: RestoreChange): Reason | undefined {
    const { path, before, conflict } = change
    const impossible = whyImpossible(change)
    if (impossible) return impossible
    if (before?.kind === 'unstored' && !(request.discardsUnstored && request.paths && !conflict)) {
      return {
        kind: 'unstored',
        reason: `Its present content ${WHY_UNSTORED[before.reason]}, and would be lost for good.`,
      }
    }
    return named.has(path) ? undefined : whyHeldBack(change, request)
  }

  function settle(unit: RestoreChange[], left: Reason | undefined): void {
    for (const change of unit) {
      const { path, conflict } = change
      if (left) choice.leftAlone.push({ path, ...left, selectable: SELECTABLE.includes(left.kind) && !conflict })
      else if (conflict) choice.conflicts.push(path)
      else choice.changes.set(path, change)
    }
  }

  const settled = new Set<RestoreChange>()
  for (const [moved, origin] of renamesAmong(candidates)) {
    // Bringing the old name back alone loses nothing. A file that history does not store can only be renamed.
    const isRenamedBack = moved.before?.kind === 'unstored' && isSameState(moved.before, origin.after)
    if (!isChosen(moved) && !(isRenamedBack && isChosen(origin))) continue
    if (!isRenamedBack && (whyImpossible(origin) || moved.before?.kind === 'unstored')) continue
    const isNamed = named.has(moved.path) || named.has(origin.path)
    const held = isNamed ? undefined : whyHeldBack({ ...moved, ignored: moved.ignored && origin.ignored }, request)
    settle([moved, { ...origin, movedFrom: moved.path }], held)
    settled.add(moved).add(origin)
  }
  for (const change of candidates) if (!settled.has(change) && isChosen(change)) settle([change], whyLeft(change))
  spareLastCopies(choice, candidates, named)
  return choice
}
