// What history does not cover still bears on going back: it can be lost, and a covered file can be all that is left of it.
import type { Stats } from 'node:fs'
import { hashesIn, isFolder, type Change } from '../../history/file-state'
import { originsOf } from '../../history/listing'
import { nameOf, parentOf } from '../../history/project-path'
import { lookIn } from '../access'
import { isDenied } from '../observe'
import type { TrackedProject } from '../tracked-project'
import type { ScanResult } from './scan'

/** A file's times come from a coarser clock than a sweep's. */
const CLOCK_SLACK_MS = 50

/** The ignored folders that the scan found gone. Call it before the tree takes the result. */
export function deletedIgnoredFolders({ history }: TrackedProject, { rows, changes }: ScanResult): Change[] {
  const recorded = new Set(changes.map(({ path }) => path))
  const gone = [...rows.values()].filter(({ path, state }) => state === null && !recorded.has(path))
  return [...history.tree.statesAt(gone.map(({ path }) => path))].flatMap(([path, before]) =>
    isFolder(before) ? [{ path, before, after: null, ignored: true }] : [],
  )
}

function statsAt(root: string, path: string): Stats | undefined {
  try {
    return lookIn({ root, opensLocked: true }, path)
  } catch (error) {
    if (isDenied(error)) return undefined
    throw error
  }
}

/**
 * Marks the files that may have come from something uncovered: those that are older than the last sweep that did not
 * see them, and those that appeared as something uncovered went, such as an archive of it.
 */
export function markFromUncovered({ root, history }: TrackedProject, changes: Change[], sweptAt: number): Change[] {
  const known = new Set(hashesIn(changes.map(({ before }) => before)))
  const moved = new Set(originsOf(changes).values())
  const gone = changes.filter(({ path, after }) => after === null && !moved.has(path))
  const hasLostUncovered = gone.some(
    ({ path, before, ignored }) =>
      before?.kind === 'unstored' || (ignored && isFolder(before) && nameOf(path) !== 'node_modules'),
  )
  const hasLostFile = gone.some(({ before }) => before?.kind === 'file')
  const isOld = (time: number): boolean => time < sweptAt - CLOCK_SLACK_MS

  function wasReplaced(path: string, { ino }: Stats): boolean {
    const stamp = history.tree.childrenOf(parentOf(path)).find((row) => row.path === path)?.stamp
    return Boolean(stamp) && !stamp?.endsWith(` ${ino}`)
  }

  function isFromUncovered({ path, before, after }: Change): boolean {
    if (after?.kind !== 'file' || after.size === 0 || known.has(after.hash)) return false
    if (hasLostUncovered && !before) return true
    const stats = statsAt(root, path)
    if (!stats || stats.nlink > 1 || !isOld(stats.birthtimeMs || stats.mtimeMs)) return false
    // One that was written since may be a covered file that was renamed and changed.
    return before ? isOld(stats.mtimeMs) && wasReplaced(path, stats) : isOld(stats.mtimeMs) || !hasLostFile
  }

  return changes.map((change) => (isFromUncovered(change) ? { ...change, fromUncovered: true } : change))
}
