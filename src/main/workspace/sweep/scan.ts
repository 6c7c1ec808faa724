import type { Stats } from 'node:fs'
import { isFolder, isLeaf, isSameState, type Change, type FileState } from '../../history/file-state'
import { createYielder } from '../../support/yielding'
import { ancestorsOf, OWN_FOLDER, parentOf } from '../../history/project-path'
import type { TreeRow } from '../../history/tree'
import { isLocked, lookIn, reach } from '../access'
import { locate, lookUp, settledStampOf } from '../disk'
import { isDenied, observe, SIZE_LIMITS, unstoredFileOf } from '../observe'
import type { TrackedProject } from '../tracked-project'
import { dueIgnoredFolders, type DueFolder } from './ignored-folders'
import { KnownFolders } from './known-folders'
import { ScanBatch } from './scan-batch'
import { isSetAside, SetAside } from './set-aside'
import type { Spool } from './spool'
import type { Listing, Walker } from './walker'

/** Narrows a sweep to the folders of `paths`, and leaves `postponed` paths for a later one. */
export interface Scope {
  paths?: string[]
  postponed?: string[]
  /** Opening what is locked would wake the watcher again, so its own sweeps leave that to the next of another kind. */
  isWatching?: boolean
  isShortOfRoom?: boolean
}

/** How the disk differs from the tree. It is committed under the queue's lock. */
export interface ScanResult {
  rows: Map<string, TreeRow>
  /** The part of the difference that belongs on the timeline. */
  changes: Change[]
  /** Listed whole for the first time. */
  newFolders: string[]
  lostFolders: string[]
}

export interface ScanControl {
  signal: AbortSignal
  onListed?: (count: number) => void
}

/** Such a file is tried again at every sweep, since another program may only have been holding it. */
const isUnreadable = (state: FileState): boolean => state?.kind === 'unstored' && state.reason === 'unreadable'

const isTriedAgain = (state: FileState): boolean => isUnreadable(state) || isSetAside(state)

/** As with a file that git tracks, a rule that comes later does not take a path out of history. */
const staysCovered = (row: TreeRow | undefined): boolean => row?.ignored === false && row.state?.kind !== 'unstored'

/** Vim's swap files and Emacs's locks. They come and go with an editor, and a rewind must not pull one from under it. */
const EDITOR_SCRATCH = /(^|\/)\.([^/]+\.sw[m-px]|#[^/]+)$/

/**
 * One comparison of the disk with the tree. What is no change goes into the tree at once, in short transactions:
 * fresh stamps, and the files of folders that were not known. The baseline ends with one.
 */
export class Scan {
  readonly #project: TrackedProject
  readonly #spool: Spool
  readonly #control: ScanControl
  readonly #postponed: Set<string>
  readonly #scope: Set<string> | undefined
  readonly #known: KnownFolders
  /** Folders that came into being since the last sweep, so that all in them is new. */
  readonly #addedFolders = new Set<string>()
  readonly #result: ScanResult = { rows: new Map(), changes: [], newFolders: [], lostFolders: [] }
  readonly #setAside: SetAside
  readonly #yieldIfDue = createYielder()
  #batch = new ScanBatch()

  constructor(
    project: TrackedProject,
    spool: Spool,
    { paths, postponed, isWatching, isShortOfRoom = false }: Scope,
    control: ScanControl,
  ) {
    this.#project = { ...project, opensLocked: !isWatching }
    this.#spool = spool
    this.#control = control
    this.#setAside = new SetAside(this.#project, isShortOfRoom)
    this.#postponed = new Set(postponed)
    this.#scope = paths && new Set(paths.flatMap((path) => [path, ...ancestorsOf(path)]))
    this.#known = new KnownFolders(project.history.tree, spool)
  }

  async run(walker: Walker): Promise<ScanResult> {
    const enters = (folder: string): boolean => !this.#scope || this.#scope.has(folder) || !this.#known.has(folder)
    const opens = (folder: string): boolean => Boolean(this.#project.opensLocked) && this.#isFollowed(folder)
    const knownDigestOf = this.#scope ? undefined : (folder: string) => this.#known.digestOf(folder)
    const { history } = this.#project
    const listed = new Set<string>()
    const ignored = new Set<string>()
    await this.#examineOwnFolder()
    for (const listing of walker.walk({ enters, opens, knownDigestOf })) {
      if (listing.digest === null || listing.digest !== this.#known.digestOf(listing.folder))
        await this.#examine(listing)
      else this.#control.onListed?.(listing.count)
      listed.add(listing.folder)
      for (const folder of listing.ignoredFolders) ignored.add(folder)
      await this.#flushAndYieldIfDue()
    }
    for (const folder of ignored.size > 0 ? this.#known.all() : []) {
      if (listed.has(folder)) continue
      const isIgnored = ignored.has(folder) || ancestorsOf(folder).some((outer) => ignored.has(outer))
      if (isIgnored) this.#batch.ignoredFolders.push([folder, null])
    }
    this.#flush()
    for (const due of dueIgnoredFolders(this.#project, history.tree, this.#scope)) await this.#examineIgnored(due)
    this.#flush()
    for (const row of history.tree.pinnedInUnknownFolders())
      await this.#compareAlone(row, () => lookIn(this.#project, row.path))
    this.#flush()
    this.#setAside.remember(!this.#scope)
    return this.#result
  }

  /** History knows what is in this folder, or has seen it come into being. */
  #isFollowed(folder: string): boolean {
    return this.#known.has(folder) || this.#addedFolders.has(folder)
  }

  async #examineOwnFolder(): Promise<void> {
    const { root, history } = this.#project
    const [stats, row] = [lookUp(root), history.tree.at(OWN_FOLDER)]
    const seen = stats?.isDirectory() ? await this.#look(OWN_FOLDER, stats, row, false, Date.now()) : undefined
    if (seen && row) this.#compare(row, seen)
    else if (seen) this.#adopt(seen)
  }

  async #examine(listing: Listing): Promise<void> {
    const { folder, children, rules, ignoredFolders, lookedAt, digest } = listing
    const { tree } = this.#project.history
    const spooled = await this.#known.unspoolIfTouched(listing)
    const rows = new Map(tree.childrenOf(folder).map((row) => [row.path, row]))
    rows.delete(OWN_FOLDER)
    const isEntered = (path: string): boolean => Boolean(children.get(path)?.isDirectory()) && !ignoredFolders.has(path)
    const left = [...rows.values()].filter(({ path, state }) => isFolder(state) && !isEntered(path))
    await this.#known.unspoolBeneath(left.map(({ path }) => path))
    const isAdded = this.#addedFolders.has(folder)
    const isKnown = isAdded || this.#known.has(folder) || tree.isKnown(folder)
    let agrees = true

    for (const path of new Set([...children.keys(), ...rows.keys()])) {
      if (spooled.has(path) && !rows.has(path)) continue
      const stats = children.get(path)
      const isExcluded = stats?.isDirectory() ? ignoredFolders.has(path) : rules.ignoresFile(path)
      const ignored = isExcluded && !staysCovered(rows.get(path))
      const seen = await this.#look(path, stats, rows.get(path), ignored, lookedAt)
      if (seen && !isKnown && !rows.has(path)) this.#adopt(seen)
      else if (!seen || !this.#compare(rows.get(path), seen)) agrees = false
      if (seen && isTriedAgain(seen.state)) agrees = false
      if (stats) this.#control.onListed?.(1)
      await this.#flushAndYieldIfDue()
    }
    if (isAdded) this.#result.newFolders.push(folder)
    else this.#batch[spooled.size > 0 ? 'spooledFolders' : 'folders'].push([folder, agrees ? digest : null])
  }

  /** Only what history has a row for is looked at. */
  async #examineIgnored({ folder, isThere, digest }: DueFolder): Promise<void> {
    const { root, history } = this.#project
    let agrees = true
    for (const row of history.tree.childrenOf(folder)) {
      const statsOf = (): Stats | undefined => reach(this.#project, row.path, () => lookUp(locate(root, row.path)))
      if (!(await this.#compareAlone(row, () => (isThere ? statsOf() : undefined)))) agrees = false
    }
    this.#batch.ignoredFolders.push([folder, agrees ? digest : null])
  }

  /** Whether the path is unchanged. */
  async #compareAlone(row: TreeRow, statsOf: () => Stats | undefined): Promise<boolean> {
    if (this.#result.rows.has(row.path)) return false
    await this.#flushAndYieldIfDue()
    const lookedAt = Date.now()
    try {
      const seen = await this.#look(row.path, statsOf(), row, row.ignored, lookedAt)
      return seen !== undefined && this.#compare(row, seen)
    } catch (error) {
      if (isDenied(error)) return false
      throw error
    }
  }

  /** The row that describes the path now. Undefined when that is left to a later sweep. */
  async #look(
    path: string,
    stats: Stats | undefined,
    row: TreeRow | undefined,
    ignored: boolean,
    lookedAt: number,
  ): Promise<TreeRow | undefined> {
    if (this.#postponed.has(path) && !stats?.isDirectory()) return undefined
    const pinned = row?.pinned ?? false
    const stamp = stats && !stats.isDirectory() ? settledStampOf(stats, lookedAt) : null
    if (stamp !== null && row?.stamp === stamp && row.ignored === ignored) return row

    // What was locked before history first saw it may be meant to stay unread.
    const staysShut =
      stats !== undefined && isLocked(stats) && (row ? isUnreadable(row.state) : !this.#isFollowed(parentOf(path)))
    if (stats && isLocked(stats) && !staysShut && !this.#project.opensLocked) return undefined
    const project = staysShut ? { ...this.#project, opensLocked: false } : this.#project

    const limit = SIZE_LIMITS[pinned ? 'pinned' : ignored ? 'ignored' : 'ordinary']
    // A file that was stored under a higher limit is read again, or it would seem changed.
    const storedSize = row?.state?.kind === 'file' ? row.state.size : 0
    const sizeLimit = Math.max(limit, storedSize)
    const isStorable = stats?.isFile() && stats.size <= sizeLimit && !staysShut
    if (stats && isStorable && (await this.#setAside.takes(path, stats, row?.state ?? null))) {
      return { path, state: unstoredFileOf(stats, 'no-room'), stamp: null, ignored, pinned }
    }
    const observation = await observe(project, path, stats, sizeLimit)
    if (!observation) return undefined
    if (observation.packed) this.#batch.addContent(observation.packed)

    const { state } = observation
    const seen = { path, state, stamp: isUnreadable(state) ? null : stamp, ignored, pinned }
    const wasSameButUnstored = row && stats?.isFile() && isSameState(row.state, unstoredFileOf(stats, 'large'))
    if (!wasSameButUnstored) return seen
    this.#batch.refreshed.push([row, seen])
    return row
  }

  #adopt(row: TreeRow): void {
    if (row.state) this.#batch.adopted.push(row)
  }

  /** Whether the path is unchanged. */
  #compare(row: TreeRow | undefined, seen: TreeRow): boolean {
    const before = row?.state ?? null
    if (isSameState(before, seen.state)) {
      if (row && (row.stamp !== seen.stamp || row.ignored !== seen.ignored)) this.#batch.refreshed.push([row, seen])
      return true
    }
    this.#addDifference(row, seen)
    if (isFolder(seen.state) && !isFolder(before)) this.#addedFolders.add(seen.path)
    if (isFolder(before) && !isFolder(seen.state)) {
      for (const inner of this.#project.history.tree.beneath(seen.path)) {
        if (inner.state) this.#addDifference(inner, { ...inner, state: null, stamp: null })
      }
      this.#result.lostFolders.push(seen.path)
    }
    return false
  }

  #addDifference(row: TreeRow | undefined, seen: TreeRow): void {
    const { path, state: after } = seen
    if (this.#result.rows.has(path)) return
    this.#result.rows.set(path, seen)
    if (EDITOR_SCRATCH.test(path) && !seen.pinned && !isFolder(seen.state) && !isFolder(row?.state ?? null)) return

    const before = row?.state ?? null
    const wasIgnored = row?.ignored ?? true
    const isCovered = (state: FileState, ignored: boolean): boolean =>
      state !== null && (!ignored || seen.pinned || (isLeaf(state) && state.kind !== 'unstored'))
    if (!isCovered(before, wasIgnored) && !isCovered(after, seen.ignored)) return
    this.#result.changes.push({ path, before, after, ignored: wasIgnored && seen.ignored && !seen.pinned })
  }

  async #flushAndYieldIfDue(): Promise<void> {
    if (this.#batch.isFull) this.#flush()
    await this.#yieldIfDue()
    if (!this.#control.signal.aborted) return
    this.#flush()
    this.#control.signal.throwIfAborted()
  }

  #flush(): void {
    const batch = this.#batch
    this.#batch = new ScanBatch()
    batch.save(this.#project.history, this.#spool)
  }
}
