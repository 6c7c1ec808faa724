import { existsSync, lstatSync, mkdirSync, type Stats } from 'node:fs'
import { isFolder } from '../../history/file-state'
import { UserError } from '../../support/errors'
import { removeOwn } from '../../support/held-files'
import { lookUp } from '../../workspace/disk'
import { fingerprintFrom } from '../fingerprint'
import { layoutOf } from '../layout'
import type { Snapshot } from '../project/snapshot'
import type { CopyProgress, DraftStates, Fingerprint, NotCopied } from '../types'
import { collect, commit, type Collection } from './collect'
import { CopyDisk, TO_WRITE } from './disk'
import { lendAround } from './lending'
import { readListings, saveListings } from './listings'
import { Manifest } from './manifest'
import { Originals } from './originals'
import { survey, type Survey } from './survey'
import type { TrackedCopy } from './tracked-copy'
import { Update } from './update'
import { write, type WriteRequest } from './write'

/** What the main thread answers from, without asking the worker. */
export interface CopySummary {
  fingerprint: Fingerprint
  notCopied: NotCopied
  /** The folders for the sandbox to lend. */
  toLend: string[]
  /** Differs once something was added, removed or replaced in an ignored folder of the project. */
  lentVersion: string
  /** Paths in lent folders at which the draft has its own file, or none. */
  ownInLent: string[]
}

/** One draft folder, in the worker. Its calls must not overlap. */
export class Copy {
  readonly #folder: string
  readonly #tracked: TrackedCopy
  readonly #latestSnapshot: () => Snapshot
  #updatedTo: Snapshot | undefined
  #stopping = new AbortController()
  #progress: CopyProgress = { done: 0, total: 0 }
  #survey: Survey = { changed: [], added: [], leftovers: [] }
  #collection: Collection | undefined
  #unstorableSum = 0n
  #toLend: string[] = []

  constructor(
    { project, checker }: Pick<TrackedCopy, 'project' | 'checker'>,
    folder: string,
    holder: string,
    latestSnapshot: () => Snapshot,
  ) {
    const layout = layoutOf(folder)
    // A folder that was deleted by hand must not read as a draft that deleted everything.
    if (!existsSync(layout.root)) removeOwn(layout.manifest)
    mkdirSync(layout.root, { recursive: true })
    this.#folder = folder
    this.#latestSnapshot = latestSnapshot
    this.#tracked = {
      project,
      checker,
      disk: new CopyDisk(layout.root, readListings(layout.listings)),
      manifest: new Manifest(layout.manifest),
      originals: new Originals(layout.originals, project.history, holder),
    }
  }

  get progress(): CopyProgress {
    return this.#progress
  }

  /** The project at the last update, whose ignore rules say what is a leftover. */
  get #snapshot(): Snapshot {
    return this.#updatedTo ?? this.#latestSnapshot()
  }

  /** Whether all that differs from the entries is that draft's doing. */
  isLeftBy(draft: string): boolean {
    const { facts } = this.#tracked.manifest
    return facts.draft === draft && !facts.isUpdating
  }

  disown(): void {
    this.#tracked.manifest.facts.draft = null
  }

  async update(snapshot: Snapshot, id: string, states: DraftStates): Promise<CopySummary> {
    this.#updatedTo = snapshot
    this.#stopping = new AbortController()
    this.#progress = { done: 0, total: 0 }
    this.#collection = undefined
    const control = { signal: this.#stopping.signal, progress: this.#progress }
    await new Update(this.#tracked, snapshot, { id, states }, control).run()
    this.#unstorableSum = 0n
    this.#toLend = await lendAround(this.#tracked)
    return this.#summary()
  }

  stop(): void {
    this.#stopping.abort()
  }

  async write(request: WriteRequest): Promise<CopySummary> {
    this.#assertWhole()
    await write(this.#tracked, this.#snapshot, request, layoutOf(this.#folder).staging)
    this.#toLend = await lendAround(this.#tracked)
    return this.#summary()
  }

  /** Gives the new paths, on which `collect` needs the verdict of the deny rules. */
  async survey(): Promise<{ added: string[]; isEmpty: boolean }> {
    this.#assertWhole()
    const { added, changed } = (this.#survey = await survey(this.#tracked, this.#snapshot))
    return { added, isEmpty: added.length + changed.length === 0 }
  }

  async collect(denied: string[], holder: string): Promise<Collection['result']> {
    this.#collection = await collect(this.#tracked, this.#survey, denied, holder)
    return this.#collection.result
  }

  commit(): CopySummary {
    if (this.#collection) {
      commit(this.#tracked, this.#collection)
      this.#unstorableSum = this.#collection.unstorableSum
    }
    this.#collection = undefined
    return this.#summary()
  }

  moveOriginals(): Promise<boolean> {
    return this.#tracked.originals.moveToHistory(this.#tracked.manifest)
  }

  /** Removes all that has no entry, and all that the draft had in lent folders. */
  async clean(): Promise<void> {
    const { disk, manifest, originals } = this.#tracked
    async function cleanFolder(folder: string, folderLookedAt: number, stats: Stats): Promise<void> {
      const lookedAt = Date.now()
      for (const path of disk.list(folder, stats, folderLookedAt, TO_WRITE)) {
        const entry = manifest.get(path)
        const inner = isFolder(entry?.state) ? lookUp(disk.at(path)) : undefined
        if (!entry) await disk.remove(path)
        else if (inner?.isDirectory()) await cleanFolder(path, lookedAt, inner)
      }
      await disk.breathe()
    }
    this.disown()
    for (const folder of manifest.facts.lent) manifest.set(folder, null)
    manifest.compact()
    await disk.visit(() => cleanFolder('', Date.now(), lstatSync(disk.root)))
    originals.releaseUnused(manifest)
    saveListings(layoutOf(this.#folder).listings, disk.listings)
  }

  /** In bytes, with the leftovers that the last collect saw. */
  async size(): Promise<number> {
    const { disk, manifest, originals } = this.#tracked
    let size = originals.size + manifest.size
    await disk.visit(async () => {
      for (const path of this.#survey.leftovers) if (disk.reach(path, TO_WRITE)) size += await disk.sizeOf(path)
    })
    return size
  }

  close(): void {
    this.#tracked.originals.close()
  }

  #assertWhole(): void {
    if (!this.#tracked.manifest.facts.isUpdating) return
    throw new UserError("The draft's folder was only partly brought up to date. Send a message to try again.")
  }

  #summary(): CopySummary {
    const { manifest } = this.#tracked
    const { lent, hidden, omitted, deleted } = manifest.facts
    const own = lent.flatMap((folder) => [...manifest.beneath(folder)].filter(([, { state }]) => !isFolder(state)))
    return {
      fingerprint: fingerprintFrom(manifest.sum + this.#unstorableSum),
      notCopied: { lent, hidden, omitted },
      toLend: this.#toLend,
      lentVersion: lent.map((folder) => this.#snapshot.lentVersions.get(folder)).join(),
      ownInLent: [...own.map(([path]) => path), ...deleted],
    }
  }
}
