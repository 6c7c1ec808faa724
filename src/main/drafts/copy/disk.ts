import { chmodSync, rmdirSync, unlinkSync, type Stats } from 'node:fs'
import { ancestorsOf, childOf } from '../../history/project-path'
import { isMissing } from '../../support/errors'
import { hashSync, type ContentHash } from '../../support/hash'
import { whenReleased } from '../../support/held-files'
import { createYielder } from '../../support/yielding'
import { locate, lookUp, modeOf, namesIn, type NativePath } from '../../workspace/disk'
import { readPlain } from '../../workspace/observe'
import type { Listings } from './listings'
import { hasStamp, settledStampFrom } from './stamp'

/** The permission bits that a folder's owner needs. */
export const TO_READ = 0o500
export const TO_WRITE = 0o700

const BLOCK_BYTES = 4096

export const blocksFor = (size: number): number => Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES

/** A folder that commands have worked in. It follows no link, and opens what they have closed to their owner. */
export class CopyDisk {
  readonly root: string
  readonly breathe = createYielder()
  readonly listings: Listings
  /** The folders that were opened, with the modes to give back. */
  readonly #opened = new Map<string, number>()

  constructor(root: string, listings: Listings = new Map()) {
    this.root = root
    this.listings = listings
  }

  at(path: string): NativePath {
    return locate(this.root, path)
  }

  /** Folders that `work` enters get their modes back when it ends. */
  async visit<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work()
    } finally {
      for (const [folder, mode] of [...this.#opened].sort(([a], [b]) => b.length - a.length)) {
        if (lookUp(this.at(folder))?.isDirectory()) chmodSync(this.at(folder), mode)
      }
      this.#opened.clear()
    }
  }

  enter(folder: string, stats: Stats, needed: number): void {
    if ((stats.mode & needed) === needed || process.platform === 'win32') return
    if (folder && !this.#opened.has(folder)) this.#opened.set(folder, modeOf(stats))
    chmodSync(this.at(folder), modeOf(stats) | needed)
  }

  /** Enters the folders above `path`, and looks at it. Undefined also when one of them is no folder. */
  reach(path: string, needed: number): Stats | undefined {
    for (const folder of path ? ['', ...ancestorsOf(path)] : []) {
      const stats = lookUp(this.at(folder))
      if (!stats?.isDirectory()) return undefined
      this.enter(folder, stats, needed)
    }
    return lookUp(this.at(path))
  }

  /** The paths in a folder. `stats` was taken after `lookedAt`. */
  list(folder: string, stats: Stats, lookedAt: number, needed: number): string[] {
    this.enter(folder, stats, needed)
    const earlier = this.listings.get(folder)
    if (earlier && hasStamp(stats, earlier.stamp)) return earlier.paths
    try {
      const paths = namesIn(this.at(folder)).map((name) => childOf(folder, name))
      this.listings.set(folder, { stamp: settledStampFrom(stats, lookedAt), paths })
      return paths
    } catch (error) {
      if (isMissing(error)) return []
      throw error
    }
  }

  async whileReadable<Result>(path: string, stats: Stats | undefined, read: () => Promise<Result>): Promise<Result> {
    if (!stats?.isFile() || stats.mode & 0o400) return read()
    chmodSync(this.at(path), modeOf(stats) | 0o400)
    return read().finally(() => chmodSync(this.at(path), modeOf(stats)))
  }

  async hashOf(path: string, stats: Stats): Promise<ContentHash | undefined> {
    const bytes = await this.whileReadable(path, stats, () => readPlain(this.at(path)))
    return bytes && hashSync(bytes)
  }

  /** With all that is in it. */
  async remove(path: string): Promise<void> {
    const stats = lookUp(this.at(path))
    if (!stats?.isDirectory()) return stats && whenReleased(() => unlinkSync(this.at(path)))
    this.enter(path, stats, TO_WRITE)
    for (const name of namesIn(this.at(path))) await this.remove(childOf(path, name))
    await whenReleased(() => rmdirSync(this.at(path)))
    this.listings.delete(path)
    this.#opened.delete(path)
    await this.breathe()
  }

  async sizeOf(path: string): Promise<number> {
    const stats = lookUp(this.at(path))
    if (!stats?.isDirectory()) return blocksFor(stats?.size ?? 0)
    this.enter(path, stats, TO_READ)
    let size = BLOCK_BYTES
    for (const name of namesIn(this.at(path))) size += await this.sizeOf(childOf(path, name))
    await this.breathe()
    return size
  }
}
