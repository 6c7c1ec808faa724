import { randomBytes } from 'node:crypto'
import type { Stats } from 'node:fs'
import { isFolder, isLeaf, isSameState, signatureOf, type Change } from '../../history/file-state'
import { createYielder } from '../../support/yielding'
import { ancestorsOf, childOf, parentOf } from '../../history/project-path'
import { lookIn, reach } from '../access'
import { locate, lookUp, nearestRealFolder } from '../disk'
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
   * `remove-first` puts the new file together only at its turn, once the old one has given up its room.
   */
  method: 'replace' | 'in-place' | 'twin' | 'move' | 'vacated' | 'remove-first'
  /** The file at this path is another name of the one to be written, so it is linked to and not copied. */
  linksTo?: string
  /** Tells the file that Stet made from another with the same bytes. */
  identity?: string
}

export interface PlanOptions {
  /** The disk cannot hold the old files and the new ones together. */
  needsRoom: boolean
  /** A file's other hard links in the project change with it. Otherwise it is parted from them. */
  followsLinks: boolean
}

export const TEMP_NAME = /^\.stet-[0-9a-f]{8}-[0-9a-z]+\.tmp$/

/** Orders the changes so that each is possible when its turn comes, and settles how each is written. */
export async function planWrites(
  project: TrackedProject,
  changes: Change[],
  { needsRoom, followsLinks }: PlanOptions,
): Promise<PlannedWrite[]> {
  const { root } = project
  const sources = new Set(changes.filter(isMove).map(({ movedFrom }) => movedFrom))
  const nonce = randomBytes(4).toString('hex')
  const linked = new Map<number, PlannedWrite[]>()
  const steps: PlannedWrite[] = []
  const yieldIfDue = createYielder()
  const made = new Set(
    changes.filter(({ before, after }) => isFolder(after) && !isFolder(before)).map(({ path }) => path),
  )

  for (const change of orderChanges(changes, needsRoom)) {
    const { path, before, after } = change
    // A folder that is yet to be made is not needed for staging, so nothing changes until all is staged.
    // Where names ignore case it may seem to be there, as the folder that is to be removed first.
    const outermost = ancestorsOf(path).find((above) => made.has(above)) ?? path
    const folder = reach(project, outermost, () => nearestRealFolder(root, outermost))
    const step: PlannedWrite = {
      ...change,
      temp: childOf(folder, `.stet-${nonce}-${steps.length.toString(36)}.tmp`),
      method: isMove(change) ? 'move' : sources.has(path) ? 'vacated' : needsRoom ? 'remove-first' : 'replace',
    }
    const isThere = folder === parentOf(path) && isLeaf(before)
    const stats = isThere ? reach(project, path, () => lookUp(locate(root, path))) : undefined
    // Once one such file is gone, it is too late to find that another has changed.
    if (before?.kind === 'unstored' && !isUnstoredFile(stats, before)) throw new StaleFileError(path)
    if (stats?.isFile() && stats.nlink > 1) linked.set(stats.ino, [...(linked.get(stats.ino) ?? []), step])
    else if (stats?.isFile() && before?.kind === 'file' && after?.kind === 'file' && !canGiveOwnerOf(stats)) {
      step.method = 'in-place'
    }
    steps.push(step)
    await yieldIfDue()
  }

  // A write in place changes every name of the file, so it waits until the names that are to leave it have left.
  const paths = new Set(changes.map(({ path }) => path))
  const waiting = new Map<PlannedWrite | undefined, PlannedWrite[]>()
  for (const [inode, group] of linked) waiting.set(group.at(-1), writeAsOne(project, inode, group, paths, followsLinks))
  const waits = new Set([...waiting.values()].flat())
  const unwritten = [...linked.values()].filter((group) => !group.some((step) => waits.has(step)))
  relinkRenamed(project, steps, unwritten.flat())
  return steps.flatMap((step) => [...(waits.has(step) ? [] : [step]), ...(waiting.get(step) ?? [])])
}

/** Marks the steps whose paths stay links to one inode to be written once, and gives them with the other links'. */
function writeAsOne(
  project: TrackedProject,
  inode: number,
  group: PlannedWrite[],
  planned: Set<string>,
  followsLinks: boolean,
): PlannedWrite[] {
  // A link that was made since the state being restored must not carry the write to another file.
  const staying = group.filter(
    ({ before, after }) => before?.kind === 'file' && after?.kind === 'file' && after.inode === inode,
  )
  const [first, ...others] = staying
  if (first?.before?.kind !== 'file' || new Set(staying.map(({ after }) => signatureOf(after))).size > 1) return []
  const unplanned = project.history.tree
    .withContent(first.before.hash)
    .filter(({ path }) => !planned.has(path) && lookIn(project, path)?.ino === inode)
  if (unplanned.length > 0 && !followsLinks) return []
  first.method = 'in-place'
  for (const other of others) other.method = 'twin'
  return [...staying, ...unplanned.map(({ path }): PlannedWrite => ({ ...first, path, method: 'twin' }))]
}

/** A hard link that was renamed stays one when it gets its name back. */
function relinkRenamed(project: TrackedProject, steps: PlannedWrite[], links: PlannedWrite[]): void {
  const leaving = new Map(links.map(({ path, before }) => [path, before]))
  for (const step of steps) {
    const { movedFrom = '', after, method } = step
    if (method !== 'replace' || after?.kind !== 'file' || !isSameState(leaving.get(movedFrom) ?? null, after)) continue
    const stats = lookIn(project, movedFrom)
    if (stats && stats.ino === after.inode && canGiveOwnerOf(stats)) step.linksTo = movedFrom
  }
}

function canGiveOwnerOf({ uid, gid }: Stats): boolean {
  const user = process.geteuid?.()
  if (user === undefined || user === 0) return true
  return uid === user && (process.getgroups?.() ?? []).includes(gid)
}
