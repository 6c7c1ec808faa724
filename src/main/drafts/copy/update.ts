import { lstatSync, statfsSync, type Stats } from 'node:fs'
import prettyBytes from 'pretty-bytes'
import { isFolder, isLeaf, type FileState } from '../../history/file-state'
import { ancestorsOf, parentOf } from '../../history/project-path'
import { UserError } from '../../support/errors'
import { lookUp, modeOf, namesIn } from '../../workspace/disk'
import { overridesOf } from '../project/overrides'
import { isInLent, isUnreadable, type ProjectFile, type Snapshot } from '../project/snapshot'
import type { CopyProgress, DraftStates, Omission } from '../types'
import { blocksFor, TO_WRITE } from './disk'
import { FileUpdater } from './file-updater'
import { isIgnored, isLeftover } from './leftovers'
import type { Entry } from './manifest'
import { placeFolder, setMode } from './place'
import type { TrackedCopy } from './tracked-copy'

export interface UpdateControl {
  signal: AbortSignal
  progress: CopyProgress
}

const isDue = ({ stamp, state }: ProjectFile, entry: Entry | undefined): boolean =>
  state?.kind !== 'folder' && state?.kind !== 'link' && entry?.source !== stamp

/** One pass that makes a copy the project plus a draft's states. It may be stopped anywhere, and done again. */
export class Update {
  readonly #copy: TrackedCopy
  readonly #snapshot: Snapshot
  readonly #draft: string
  readonly #control: UpdateControl
  readonly #files: FileUpdater
  /** The folder comes from another draft, or is new. */
  readonly #isFirst: boolean
  /** By folder. */
  readonly #overrides = new Map<string, Map<string, FileState>>()
  readonly #wasLent: Set<string>
  readonly #wasHidden: Set<string>
  readonly #denied: Set<string>
  readonly #hidden: Set<string>
  readonly #lent = new Set<string>()
  readonly #unreadable: Omission[] = []
  readonly #deleted: string[]
  readonly #areUntouched: (folder: string) => boolean

  constructor(
    copy: TrackedCopy,
    snapshot: Snapshot,
    draft: { id: string; states: DraftStates },
    control: UpdateControl,
  ) {
    const { facts } = copy.manifest
    this.#copy = copy
    this.#snapshot = snapshot
    this.#draft = draft.id
    this.#control = control
    this.#isFirst = facts.draft !== draft.id
    this.#files = new FileUpdater(copy, snapshot, this.#isFirst)
    this.#areUntouched = copy.manifest.checkStamps(copy.checker, copy.disk.root)
    this.#wasLent = new Set(facts.lent)
    this.#wasHidden = new Set(facts.hidden)
    this.#denied = new Set(this.#isFirst ? [] : facts.denied)
    this.#hidden = new Set(snapshot.hidden)
    for (const [path, state] of overridesOf(snapshot, draft.states)) {
      const siblings = this.#overrides.get(parentOf(path)) ?? new Map<string, FileState>()
      this.#overrides.set(parentOf(path), siblings.set(path, state))
    }
    this.#deleted = [...draft.states].flatMap(([path, state]) =>
      !state && isIgnored(snapshot, path, false) ? [path] : [],
    )
  }

  async run(): Promise<void> {
    const { disk, manifest, originals } = this.#copy
    this.#checkRoom()
    manifest.facts.isUpdating = true
    manifest.save()
    try {
      await disk.visit(() => this.#updateFolder('', Date.now(), lstatSync(disk.root)))
      const isReached = (path: string): boolean =>
        ancestorsOf(path).every((folder) => !isLeaf(manifest.get(folder)?.state ?? null))
      manifest.facts = {
        draft: this.#draft,
        isUpdating: false,
        ignoreRulesKey: this.#snapshot.ignoreRulesKey,
        lent: [...this.#lent].sort(),
        hidden: this.#snapshot.hidden.filter(isReached).sort(),
        omitted: [...this.#snapshot.omitted, ...this.#unreadable],
        deleted: this.#deleted,
        denied: [...this.#denied],
      }
    } finally {
      this.#files.end()
      originals.flush()
      manifest.save()
    }
  }

  #checkRoom(): void {
    const { disk, manifest } = this.#copy
    let needed = 0
    for (const [folder, { children }] of this.#snapshot.folders) {
      const [entries, overrides] = [manifest.childrenOf(folder), this.#overrides.get(folder)]
      for (const file of children.values()) {
        const entry = entries.get(file.path)
        if (!isDue(file, entry) || overrides?.has(file.path)) continue
        this.#control.progress.total++
        if (!entry) needed += blocksFor(file.size)
      }
    }
    const { bavail, bsize } = statfsSync(disk.root)
    if (needed <= bavail * bsize) return
    throw new UserError(
      `A draft needs a copy of the project, which takes ${prettyBytes(needed)}, but the disk that holds ${disk.root} has only ${prettyBytes(bavail * bsize)} free. Make room there, or add large folders to .gitignore, since ignored folders are not copied.`,
    )
  }

  async #updateFolder(folder: string, lookedAt: number, folderStats: Stats): Promise<void> {
    const { disk, manifest } = this.#copy
    const listed = this.#snapshot.folders.get(folder)
    const overrides = this.#overrides.get(folder)
    const isWanted = (path: string): boolean =>
      overrides?.has(path) ? overrides.get(path) !== null : (listed?.children.has(path) ?? false)

    const present = new Map<string, Stats>()
    const current = new Set<string>()
    const childrenLookedAt = Date.now()
    const untouched = this.#areUntouched(folder) && !overrides ? manifest.childrenOf(folder) : undefined
    for (const path of disk.list(folder, folderStats, lookedAt, TO_WRITE)) {
      const [file, entry] = [listed?.children.get(path), untouched?.get(path)]
      if (file && entry && this.#files.isCurrentIfUntouched(file, entry)) current.add(path)
      const stats = current.has(path) ? undefined : lookUp(disk.at(path))
      if (stats) present.set(path, stats)
    }
    for (const path of listed?.lent ?? []) if (this.#isLent(path, present.get(path))) this.#lent.add(path)
    for (const [path, stats] of present) if (!isWanted(path)) await this.#dismiss(path, childrenLookedAt, stats)
    for (const path of [...manifest.childrenOf(folder).keys()]) if (!isWanted(path)) manifest.set(path, null)

    const entries = manifest.childrenOf(folder)
    for (const file of listed?.children.values() ?? []) {
      if (current.has(file.path) || overrides?.has(file.path)) continue
      const stats = present.get(file.path)
      if (file.state?.kind === 'folder') await this.#makeFolder(file.path, file.mode, childrenLookedAt, stats)
      else if (!this.#files.isCurrent(file, entries.get(file.path), stats)) await this.#copyFile(file, stats)
    }
    for (const [path, state] of overrides ?? []) {
      if (state?.kind === 'folder') await this.#makeFolder(path, state.mode, childrenLookedAt, present.get(path))
      else if (state) await this.#files.fromState(path, state, present.get(path))
      await this.#breathe()
    }
    await this.#breathe()
  }

  async #copyFile(file: ProjectFile, stats: Stats | undefined): Promise<void> {
    const wasDue = isDue(file, this.#copy.manifest.get(file.path))
    await this.#files.fromProject(file, stats)
    if (isUnreadable(file.state)) this.#unreadable.push({ path: file.path, reason: 'unreadable' })
    if (!wasDue) return
    this.#control.progress.done++
    await this.#breathe()
  }

  /** A folder that the draft built before the project had one of that name stays the draft's own. */
  #isLent(path: string, stats: Stats | undefined): boolean {
    if (isLeaf(this.#overrides.get(parentOf(path))?.get(path) ?? null)) return false
    return this.#isFirst || !stats || this.#wasLent.has(path) || this.#copy.manifest.get(path) !== undefined
  }

  async #makeFolder(path: string, mode: number | undefined, lookedAt: number, found: Stats | undefined): Promise<void> {
    const { disk, manifest } = this.#copy
    const isKept = found?.isDirectory() && (this.#lent.has(path) || !this.#wasLent.has(path))
    if (found && !isKept) await disk.remove(path)
    const stats = setMode(disk.at(path), found && isKept ? found : placeFolder(disk.at(path)), mode)
    const state = manifest.get(path)?.state
    if (state?.kind !== 'folder' || state.mode !== modeOf(stats)) {
      manifest.set(path, { state: { kind: 'folder', mode: modeOf(stats) }, stamp: null })
    }
    await this.#updateFolder(path, lookedAt, stats)
  }

  /** Removes what the copy is not to have, but for the draft's leftovers and the places of lent and hidden paths. */
  async #dismiss(path: string, lookedAt: number, stats: Stats): Promise<void> {
    const { disk, manifest } = this.#copy
    const entry = manifest.get(path)
    const isBorrowed = this.#lent.has(path) || this.#hidden.has(path)
    const wasBorrowed = this.#wasLent.has(path) || this.#wasHidden.has(path)
    const isDeleted =
      this.#overrides.get(parentOf(path))?.get(path) === null &&
      (!stats.isDirectory() || isInLent(this.#snapshot, path))
    if (this.#isFirst || isDeleted || (wasBorrowed && !isBorrowed)) return disk.remove(path)
    if (!entry && (isBorrowed || this.#denied.has(path) || isLeftover(disk, this.#snapshot, path, stats))) return

    // Only a folder that the draft made for a file of its own may hold leftovers too. The project's is lent instead.
    const mayHoldLeftovers = isFolder(entry?.state) && stats.isDirectory() && isIgnored(this.#snapshot, path, true)
    if (!mayHoldLeftovers || isBorrowed || isInLent(this.#snapshot, path)) return disk.remove(path)
    await this.#updateFolder(path, lookedAt, stats)
    if (namesIn(disk.at(path)).length === 0) await disk.remove(path)
  }

  async #breathe(): Promise<void> {
    await this.#copy.disk.breathe()
    this.#control.signal.throwIfAborted()
  }
}
