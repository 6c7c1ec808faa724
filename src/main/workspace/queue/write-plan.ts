import { randomBytes } from 'node:crypto'
import type { Stats } from 'node:fs'
import { isFolder, isLeaf, signatureOf, type Change } from '../../history/file-state'
import { createYielder } from '../../support/yielding'
import { ancestorsOf, childOf, parentOf } from '../../history/project-path'
import { locate, lookAt, lookUp, nearestRealFolder } from '../disk'
import { StaleFileError } from '../errors'
import { isUnstoredFile } from '../observe'
import type { TrackedProject } from '../tracked-project'
import { isMove, orderChanges } from './write-order'

/** A change, and how it is to be written. It is stored in the intent, so its shape is part of the format. */
export interface PlannedWrite extends Change {
  /** Where the new file or link is put together, and the old one if it must be put back. */
  temp: string
  /**
   * `in-place` writes through the file that is there. Its other hard links are `twin`s, which change with it.
   * `move` renames the file at `movedFrom`, which leaves that path `vacated` before its own turn.
   */
  method: 'replace' | 'in-place' | 'twin' | 'move' | 'vacated'
}

export const TEMP_NAME = /^\.stet-[0-9a-f]{8}-[0-9a-z]+\.tmp$/

/** Orders the changes so that each is possible when its turn comes, and settles how each is written. */
export async function planWrites(project: TrackedProject, changes: Change[]): Promise<PlannedWrite[]> {
  const ordered = orderChanges(changes, false)
  const sources = new Set(changes.filter(isMove).map(({ movedFrom }) => movedFrom))
  const nonce = randomBytes(4).toString('hex')
  const linked = new Map<number, PlannedWrite[]>()
  const steps: PlannedWrite[] = []
  const yieldIfDue = createYielder()
  const made = new Set(
    changes.filter(({ before, after }) => isFolder(after) && !isFolder(before)).map(({ path }) => path),
  )

  for (const change of ordered) {
    const { path, before, after } = change
    // A folder that is yet to be made is not needed for staging, so nothing changes until all is staged.
    // Where names ignore case it may seem to be there, as the folder that is to be removed first.
    const folder = nearestRealFolder(project.root, ancestorsOf(path).find((above) => made.has(above)) ?? path)
    const step: PlannedWrite = {
      ...change,
      temp: childOf(folder, `.stet-${nonce}-${steps.length.toString(36)}.tmp`),
      method: isMove(change) ? 'move' : sources.has(path) ? 'vacated' : 'replace',
    }
    const stats = folder === parentOf(path) && isLeaf(before) ? lookUp(locate(project.root, path)) : undefined
    // Once one such file is gone, it is too late to find that another has changed.
    if (before?.kind === 'unstored' && !isUnstoredFile(stats, before)) throw new StaleFileError(path)
    if (stats?.isFile() && before?.kind === 'file' && after?.kind === 'file') {
      // A link that was made since the state being restored must not carry the write to another file.
      if (stats.nlink > 1 && after.inode === stats.ino) linked.set(stats.ino, [...(linked.get(stats.ino) ?? []), step])
      else if (stats.nlink === 1 && !canGiveOwnerOf(stats)) step.method = 'in-place'
    }
    steps.push(step)
    await yieldIfDue()
  }

  const paths = new Set(changes.map(({ path }) => path))
  return [...steps, ...[...linked].flatMap(([inode, group]) => writeAsOne(project, inode, group, paths))]
}

/** Marks steps on one inode to be written once, and gives steps for the project's other links to it. */
function writeAsOne(
  { root, history }: TrackedProject,
  inode: number,
  group: PlannedWrite[],
  planned: Set<string>,
): PlannedWrite[] {
  const [first, ...others] = group
  if (first?.before?.kind !== 'file' || new Set(group.map(({ after }) => signatureOf(after))).size > 1) return []
  first.method = 'in-place'
  for (const other of others) other.method = 'twin'
  return history.tree
    .withContent(first.before.hash)
    .filter(({ path }) => !planned.has(path) && lookAt(root, path)?.ino === inode)
    .map(({ path }) => ({ ...first, path, method: 'twin' }))
}

function canGiveOwnerOf({ uid, gid }: Stats): boolean {
  const user = process.geteuid?.()
  if (user === undefined || user === 0) return true
  return uid === user && (process.getgroups?.() ?? []).includes(gid)
}
