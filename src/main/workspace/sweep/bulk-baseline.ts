// Most of a baseline is ordinary files in folders that history has never seen. One walk sorts those into batches, which
// any thread can store with none of a scan's comparing. The scan that follows takes whatever they left.
import type { Packed } from '../../history/contents'
import { parentOf } from '../../history/project-path'
import type { TreeRow } from '../../history/tree'
import { createYielder } from '../../support/yielding'
import { isLocked } from '../access'
import { locate, modeOf, settledStampOf } from '../disk'
import { readSized, SIZE_LIMITS } from '../observe'
import type { TrackedProject } from '../tracked-project'
import type { Listing, Walker } from './walker'

/** A file's stamp is from before it is read. A folder has none. */
type Child = [path: string, mode: number, ignored: boolean, size: number, stamp?: string]

export interface BulkFolder {
  folder: string
  children: Child[]
  /** Set only when `children` is all that is in it. */
  digest: string | null
}

/** A batch that has been read. */
export interface ReadBulk {
  folders: BulkFolder[]
  /** Those of all its files, in their order. */
  bytes: Buffer
}

export interface BulkPlan {
  /** The number of paths in the project. */
  total: number
  /** The size of the files in the batches. */
  bytes: number
  /** JSON, since one string crosses between threads many times faster than its objects. */
  batches: { paths: number; json: string }[]
}

const PATHS_PER_BATCH = 500
const BYTES_PER_BATCH = 4 * 1024 * 1024

function* ordinaryIn({ children, rules, ignoredFolders, lookedAt }: Listing): Generator<Child> {
  for (const [path, stats] of children) {
    if (isLocked(stats)) continue
    if (stats.isDirectory()) yield [path, modeOf(stats), ignoredFolders.has(path), 0]
    const stamp = stats.isFile() && stats.nlink === 1 ? settledStampOf(stats, lookedAt) : null
    if (stamp === null) continue
    const ignored = rules.ignoresFile(path)
    if (stats.size <= SIZE_LIMITS[ignored ? 'ignored' : 'ordinary'])
      yield [path, modeOf(stats), ignored, stats.size, stamp]
  }
}

/** Whether these paths of a folder are all still there, and as they were. More may have come. */
export function areUntouched(children: Child[], listing: Listing): boolean {
  const now = new Set([...ordinaryIn(listing)].map((child) => JSON.stringify(child)))
  return children.every((child) => now.has(JSON.stringify(child)))
}

export async function planBulk({ history }: TrackedProject, walker: Walker, signal: AbortSignal): Promise<BulkPlan> {
  const known = history.tree.knownFolders()
  const plan: BulkPlan = { total: 0, bytes: 0, batches: [] }
  const yieldIfDue = createYielder()
  let batch = { folders: [] as BulkFolder[], paths: 0, bytes: 0 }

  function endBatch(): void {
    if (batch.folders.length > 0) plan.batches.push({ paths: batch.paths, json: JSON.stringify(batch.folders) })
    plan.bytes += batch.bytes
    batch = { folders: [], paths: 0, bytes: 0 }
  }

  function add(listing: Listing): void {
    const { folder } = listing
    let children: Child[] = []
    for (const child of ordinaryIn(listing)) {
      const [, , , size] = child
      if (batch.paths >= PATHS_PER_BATCH * 2 || batch.bytes >= BYTES_PER_BATCH * 2) {
        batch.folders.push({ folder, children, digest: null })
        children = []
        endBatch()
      }
      children.push(child)
      batch.paths++
      batch.bytes += size
    }
    batch.folders.push({ folder, children, digest: children.length === listing.children.size ? listing.digest : null })
    // Where it can, a batch ends with a folder.
    if (batch.paths >= PATHS_PER_BATCH || batch.bytes >= BYTES_PER_BATCH) endBatch()
  }

  // A folder that came since an interrupted baseline is a change, and so the scan's business.
  const isNoChange = (folder: string): boolean => !known.has(parentOf(folder)) || history.tree.at(folder) !== undefined
  for (const listing of walker.walk({ enters: isNoChange })) {
    plan.total += listing.children.size
    if (!known.has(listing.folder)) add(listing)
    await yieldIfDue()
    signal.throwIfAborted()
  }
  endBatch()
  return plan
}

/** A file that is no longer as the walk saw it is left out, and so to the scan. */
export function readBulk(root: string, json: string): ReadBulk {
  const folders = JSON.parse(json) as BulkFolder[]
  const sizes = folders.flatMap(({ children }) => children.map(([, , , size]) => size))
  const bytes = Buffer.allocUnsafeSlow(sizes.reduce((sum, size) => sum + size, 1))
  let end = 0
  for (const listed of folders) {
    const { length } = listed.children
    listed.children = listed.children.filter(([path, , , size, stamp]) => {
      const isRead = stamp === undefined || readSized(locate(root, path), size, bytes, end)
      if (isRead) end += size
      return isRead
    })
    if (listed.children.length < length) listed.digest = null
  }
  return { folders, bytes: bytes.subarray(0, end) }
}

/** `alongside` runs in the same transaction. */
export async function storeBulk(
  { history }: TrackedProject,
  { folders, bytes }: ReadBulk,
  alongside?: () => void,
): Promise<void> {
  const { db, contents, tree } = history
  const rows: TreeRow[] = []
  const packed: Packed[] = []
  let end = 0
  for (const [path, mode, ignored, size, stamp] of folders.flatMap(({ children }) => children)) {
    if (stamp === undefined) {
      rows.push({ path, state: { kind: 'folder', mode }, stamp: null, ignored, pinned: false })
      continue
    }
    const content = await contents.packNew(bytes.subarray(end, (end += size)))
    packed.push(content)
    rows.push({ path, state: { kind: 'file', hash: content.hash, size, mode }, stamp, ignored, pinned: false })
  }

  contents.forgetRecent()
  db.assertRoomFor(packed.reduce((sum, { data }) => sum + (data?.length ?? 0), 0))
  db.transaction(() => {
    const whole = folders.filter(({ digest }) => digest !== null)
    // A row that the queue or an interrupted baseline has put there may not agree with the disk.
    const doubtful = tree.foldersWithRows(whole.map(({ folder }) => folder))
    contents.saveAll(packed)
    tree.adopt(rows)
    tree.markKnown(whole.map(({ folder, digest }) => [folder, doubtful.has(folder) ? null : digest]))
    alongside?.()
  })
}
