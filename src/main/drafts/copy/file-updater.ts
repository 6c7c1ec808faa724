import type { Stats } from 'node:fs'
import { isFolder, type FileState, type StoredFile } from '../../history/file-state'
import { isMissing } from '../../support/errors'
import { removeOwn } from '../../support/held-files'
import { isSettled, linkTargetOf, locate, lookUp, modeOf, stampOf } from '../../workspace/disk'
import { copiedStateOf, knownStateOf, readProjectFile } from '../project/hashes'
import type { ProjectFile, Snapshot } from '../project/snapshot'
import type { Entry } from './manifest'
import { placeBytes, placeClone, placeLink, setMode, setModified } from './place'
import { hasStamp, stampFrom } from './stamp'
import type { TrackedCopy } from './tracked-copy'

/** Setting a time loses what is finer than this. */
const TIME_PRECISION_MS = 0.01

const lacksTime = (foundMs: number, modifiedMs: number | undefined): modifiedMs is number =>
  modifiedMs !== undefined && Math.abs(foundMs - modifiedMs) > TIME_PRECISION_MS

/** Brings single files and links of a copy up to date, for one update. */
export class FileUpdater {
  readonly #copy: TrackedCopy
  readonly #snapshot: Snapshot
  readonly #keepsTimes: boolean
  /** During the baseline, asking history for each file costs more than reading it. */
  readonly #asksHistory: boolean
  /** The entries were judged by these very ignore rules, which spares judging every file again. */
  readonly #hasSameRules: boolean
  readonly #justStamped: Entry[] = []

  /**
   * `keepsTimes` gives files the project's times. That is right only before the draft's first command: afterwards a
   * file that arrived with an old time would look older than what was built from the file that it replaces.
   */
  constructor(copy: TrackedCopy, snapshot: Snapshot, keepsTimes: boolean) {
    this.#copy = copy
    this.#snapshot = snapshot
    this.#keepsTimes = keepsTimes
    const { isUpdating, ignoreRulesKey } = copy.manifest.facts
    this.#hasSameRules = !isUpdating && ignoreRulesKey === snapshot.ignoreRulesKey
    this.#asksHistory = copy.project.history.fact('baseline') !== undefined
  }

  /** Whether neither the project's file nor the copy's has been touched since the one was copied to the other. */
  isCurrent(file: ProjectFile, entry: Entry | undefined, stats: Stats | undefined): boolean {
    if (!entry || !stats || !hasStamp(stats, entry.stamp) || stats.nlink > 1 || modeOf(stats) !== file.mode)
      return false
    return this.isCurrentIfUntouched(file, entry)
  }

  /** The same, where the copy's file is known to have the entry's stamp. */
  isCurrentIfUntouched(file: ProjectFile, { state, stamp, source, ignored }: Entry): boolean {
    if (state.kind !== 'file' || !stamp || source !== file.stamp || state.mode !== file.mode) return false
    if (!this.#hasSameRules && Boolean(ignored) !== file.rules.ignoresFile(file.path)) return false
    file.state ??= state
    return file.state.kind === 'file' && file.state.hash === state.hash && !lacksTime(stamp[1], this.#timeOf(file))
  }

  /** `stats` is what the copy has at that path. */
  async fromProject(file: ProjectFile, stats: Stats | undefined): Promise<void> {
    const { project, manifest } = this.#copy
    const { path } = file
    const entry = manifest.get(path)
    const origin = { source: file.stamp ?? undefined, ignored: file.rules.ignoresFile(path) || undefined }
    const isSameSource = entry?.source === file.stamp
    if (isSameSource) file.state ??= entry.state

    if (file.state?.kind === 'link') return this.#link(path, file.state, stats, origin)
    if (entry && stats?.isFile() && stats.size === file.size) {
      const wanted = file.state?.kind === 'file' ? file.state : await copiedStateOf(project, this.#snapshot, file)
      const isSame =
        wanted?.kind === 'file'
          ? await this.#holds(path, entry, stats, wanted)
          : wanted !== null && isSameSource && hasStamp(stats, entry.stamp)
      if (isSame) return this.#keep(path, { ...entry, ...origin }, stats, file.mode, this.#timeOf(file))
    }
    if (stats) await this.#copy.disk.remove(path)
    const copied = (await this.#clone(file)) ?? (await this.#readAndWrite(file))
    if (copied) this.#record(path, { ...copied.entry, ...origin }, copied.stats)
    else manifest.set(path, null)
  }

  async fromState(path: string, state: NonNullable<FileState>, stats: Stats | undefined): Promise<void> {
    const { project, disk, manifest, originals } = this.#copy
    if (state.kind === 'link') return this.#link(path, state, stats, {})
    if (state.kind !== 'file') return
    const entry = manifest.get(path)
    const hasMode = state.mode !== undefined || ((stats?.mode ?? 0) & 0o111) === 0
    if (entry && stats?.isFile() && hasMode && (await this.#holds(path, entry, stats, state))) {
      return this.#keep(path, { ...entry, source: undefined }, stats, state.mode, undefined)
    }
    const bytes = await project.history.contents.read(state.hash)
    if (stats) await disk.remove(path)
    const placed = placeBytes(disk.at(path), bytes, state.mode)
    originals.hold(state.hash)
    this.#record(path, { state: { kind: 'file', hash: state.hash, size: bytes.length, mode: modeOf(placed) } }, placed)
  }

  /** Takes back the stamps of the last tick, in which a command that starts now could write unseen. */
  end(): void {
    const now = Date.now()
    for (const entry of this.#justStamped) {
      if (entry.stamp && !isSettled({ mtimeMs: entry.stamp[1], ctimeMs: entry.stamp[2] }, now)) entry.stamp = null
    }
  }

  #timeOf(file: ProjectFile): number | undefined {
    return this.#keepsTimes ? file.modifiedMs : undefined
  }

  /** A file that a command has hard-linked to another is made anew, since the two may have to differ. */
  async #holds(path: string, { state, stamp }: Entry, stats: Stats, wanted: StoredFile): Promise<boolean> {
    if (state.kind !== 'file' || state.hash !== wanted.hash || stats.size !== wanted.size || stats.nlink > 1)
      return false
    return hasStamp(stats, stamp) || (await this.#copy.disk.hashOf(path, stats)) === wanted.hash
  }

  #keep(path: string, entry: Entry, found: Stats, mode: number | undefined, modifiedMs: number | undefined): void {
    const { disk, manifest } = this.#copy
    let stats = mode === undefined || modeOf(found) === mode ? found : setMode(disk.at(path), found, mode)
    if (lacksTime(stats.mtimeMs, modifiedMs)) stats = setModified(disk.at(path), modifiedMs)
    const earlier = manifest.get(path)
    if (hasStamp(stats, entry.stamp) && earlier?.source === entry.source && earlier?.ignored === entry.ignored) return
    const { state } = entry
    const hasMode = state.kind === 'link' || state.mode === modeOf(stats)
    this.#record(path, hasMode ? entry : { ...entry, state: { ...state, mode: modeOf(stats) } }, stats)
  }

  async #link(
    path: string,
    state: Entry['state'] & { kind: 'link' },
    stats: Stats | undefined,
    origin: Partial<Entry>,
  ): Promise<void> {
    const { disk, manifest } = this.#copy
    const isThere = stats?.isSymbolicLink() && linkTargetOf(disk.at(path)) === state.target
    if (!isThere) {
      await disk.remove(path)
      placeLink(disk.at(path), state.target)
    }
    const entry = manifest.get(path)
    const isKnown =
      entry?.state.kind === 'link' && entry.state.target === state.target && entry.ignored === origin.ignored
    if (!isKnown) manifest.set(path, { state, stamp: null, ignored: origin.ignored })
  }

  /** For a file that need not be read: history has its bytes, or could not store them. */
  async #clone(file: ProjectFile): Promise<{ entry: Pick<Entry, 'state'>; stats: Stats } | undefined> {
    const { project, disk, originals } = this.#copy
    const known = this.#asksHistory ? knownStateOf(project, this.#snapshot, file) : file.state
    const state = known?.kind === 'unstored' ? await copiedStateOf(project, this.#snapshot, file) : known
    if (!state || isFolder(state)) return undefined
    if (state.kind === 'file' && (file.stamp === null || !project.history.contents.has(state.hash))) return undefined

    const [source, place] = [locate(project.root, file.path), disk.at(file.path)]
    try {
      const stats = placeClone(place, source, this.#timeOf(file) ?? Date.now())
      if (state.kind !== 'file') return { entry: { state }, stats }
      const afterwards = lookUp(source)
      if (afterwards && stampOf(afterwards) === file.stamp) {
        originals.hold(state.hash)
        return { entry: { state }, stats }
      }
      removeOwn(place)
    } catch (error) {
      if (!isMissing(error)) throw error
    }
    return undefined
  }

  async #readAndWrite(
    file: ProjectFile,
  ): Promise<{ entry: Pick<Entry, 'state' | 'original'>; stats: Stats } | undefined> {
    const { project, disk, originals } = this.#copy
    const bytes = file.state?.kind === 'unstored' ? undefined : await readProjectFile(project.root, file)
    const { state } = file
    if (!bytes || state?.kind !== 'file') return undefined
    const stats = placeBytes(disk.at(file.path), bytes, file.mode, this.#timeOf(file))
    return { entry: { state: { ...state, mode: modeOf(stats) }, original: originals.append(bytes) }, stats }
  }

  /** While a file's time is an old one, any write changes its stamp. One that is too large to read has nothing else. */
  #record(path: string, known: Omit<Entry, 'stamp'>, stats: Stats): void {
    const isTelling = isSettled({ mtimeMs: stats.mtimeMs, ctimeMs: 1 }, Date.now())
    const isUnstored = known.state.kind === 'unstored'
    const entry = { ...known, stamp: isTelling || isUnstored ? stampFrom(stats) : null }
    if (!isUnstored) this.#justStamped.push(entry)
    this.#copy.manifest.set(path, entry)
  }
}
