import { statfsSync, statSync, watch, type FSWatcher } from 'node:fs'
import { basename } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { childOf } from '../../history/project-path'
import { codeOf } from '../../support/errors'
import { locate } from '../disk'
import type { Listing, Walker } from './walker'

/** ext4, XFS, Btrfs, tmpfs, ZFS, F2FS and overlayfs. A network or FUSE mount does not tell of others' writes. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x2fc12fc1, 0xf2f52010, 0x794c7630]
/** The system's watches are few, and the person's other programs need them too. */
const MOST_FOLDERS = 8192
/** Well under the 16,384 at which the kernel starts to drop events without a word from Node. */
const MOST_EVENTS = 2000
/** A write through a memory map raises no event, so a whole sweep is never put off for long. */
const TRUSTED_MS = 5000

/**
 * Knows which paths were touched since the last sweep, so that the sweeps around a command can skip the rest. On Linux
 * the kernel queues an event before the write returns, which the timeline's watcher, with its delays, cannot promise.
 * Whenever there is doubt it knows nothing, and the sweep looks at everything.
 */
export class Touches {
  readonly #root: string
  readonly #device: number | undefined
  readonly #watchers = new Map<string, FSWatcher>()
  #touched = new Set<string>()
  #events = 0
  #trustedUntil = 0
  #isPossible: boolean

  constructor(root: string) {
    this.#root = root
    this.#device = statSync(root, { throwIfNoEntry: false })?.dev
    this.#isPossible =
      process.platform === 'linux' && this.#device !== undefined && LOCAL_FILE_SYSTEMS.includes(statfsSync(root).type)
  }

  /** Runs `scan` on the touched paths, or on all. Call `forget` if what it finds is not recorded. */
  async narrow<Found>(
    walker: Walker,
    scan: (walker: Pick<Walker, 'walk'>, paths?: string[]) => Promise<Found>,
  ): Promise<Found> {
    const watching: Pick<Walker, 'walk'> = { walk: (enters = () => true) => this.#walk(walker, enters) }
    // The second turn of the loop follows a whole poll, so every queued event has been heard.
    await setImmediate()
    await setImmediate()
    const touched = [...this.#touched]
    this.#touched = new Set()
    this.#events = 0
    if (performance.now() < this.#trustedUntil) {
      const found = await scan(watching, touched)
      if (this.#trustedUntil > 0) return found
    }
    if (this.#isPossible) this.#trustedUntil = performance.now() + TRUSTED_MS
    return scan(watching)
  }

  forget(): void {
    for (const watcher of this.#watchers.values()) watcher.close()
    this.#watchers.clear()
    this.#trustedUntil = 0
  }

  /**
   * Watches each folder before the walker lists it. One that is not watched yet is always entered: an edit or another
   * sweep may have made it known to history, and then nothing else would lead here.
   */
  *#walk(walker: Walker, enters: (folder: string) => boolean): Generator<Listing> {
    const entersWatching = (folder: string): boolean => {
      const isEntered = !this.#watchers.has(folder) || enters(folder)
      if (isEntered) this.#watch(folder)
      return isEntered
    }
    this.#watch('')
    for (const listing of walker.walk(entersWatching)) {
      // A file can be written through another hard link, and another device may be a network's.
      for (const stats of listing.children.values()) {
        if (stats.dev !== this.#device || (stats.nlink > 1 && !stats.isDirectory())) this.#giveUp()
      }
      yield listing
    }
  }

  #watch(folder: string): void {
    if (!this.#isPossible || this.#watchers.has(folder)) return
    const path = locate(this.#root, folder)
    if (typeof path !== 'string' || this.#watchers.size >= MOST_FOLDERS) return this.#giveUp()
    try {
      const watcher = watch(path, { persistent: false }, (_kind, name) => this.#hear(folder, name, basename(path)))
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#giveUp()),
      )
    } catch (error) {
      // A folder that is gone or closed to us is tried again at each sweep.
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EACCES') this.#touched.add(folder)
      else this.#giveUp()
    }
  }

  /** An event that concerns the watched folder itself comes with that folder's name. */
  #hear(folder: string, name: string | null, ownName: string): void {
    const path = childOf(folder, name ?? '')
    const mayMoveWatches = name === null || name === ownName || this.#watchers.has(path)
    if (mayMoveWatches || name === '.gitignore' || ++this.#events > MOST_EVENTS) this.forget()
    else this.#touched.add(path)
  }

  #giveUp(): void {
    this.#isPossible = false
    this.forget()
  }
}
