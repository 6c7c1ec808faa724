import { createHash } from 'node:crypto'
import { statSync, type Stats } from 'node:fs'
import { childOf } from '../../history/project-path'
import { codeOf, isMissing, messageOf, UserError } from '../../support/errors'
import { reachInto } from '../access'
import { isSettled, locate, lookUp, namesIn, settledStampOf } from '../disk'
import { isDenied } from '../observe'
import { IgnoreRules, isOffLimits, VERSION_CONTROL, type ProjectFolders } from './ignore-rules'

export interface Listing {
  folder: string
  rules: IgnoreRules
  /** By path. */
  children: Map<string, Stats>
  ignoredFolders: Set<string>
  /** Which of `.git` and its like it holds. They are not among `children`. */
  versionControl: string[]
  /** Taken before any child was looked at. */
  lookedAt: number
  /** Equal for two listings between which nothing changed. Null while something is too recent to be sure. */
  digest: string | null
}

interface CachedFolder {
  stamp: string | null
  paths: string[]
  /** The names that bear on ignore rules. */
  markers: string[]
  versionControl: string[]
  outer: IgnoreRules
  rules?: IgnoreRules
}

/** A folder as its parent's listing saw it. */
interface FolderToList {
  folder: string
  outer: IgnoreRules
  stamp: string | null
}

const isOutOfReach = (error: unknown): boolean =>
  isDenied(error) || isMissing(error) || codeOf(error) === 'ENAMETOOLONG'

/** Lists a project's folders. It remembers their names, so an unchanged folder costs one `lstat` for each child. */
export class Walker {
  readonly #folders: ProjectFolders
  readonly #noRules: IgnoreRules
  readonly #cached = new Map<string, CachedFolder>()

  constructor(folders: ProjectFolders) {
    this.#folders = folders
    this.#noRules = new IgnoreRules(folders.root)
  }

  /**
   * A folder comes before those in it, and `enters` is asked about them only then. Unreadable ones are passed over,
   * unless `opens` lets the walk get past their mode.
   */
  *walk(
    enters: (folder: string) => boolean = () => true,
    opens: (folder: string) => boolean = () => false,
  ): Generator<Listing> {
    const pending: FolderToList[] = [{ folder: '', outer: this.#noRules, stamp: null }]
    for (let next = pending.pop(); next; next = pending.pop()) {
      const listing = this.#tryToList(next, opens(next.folder))
      if (!listing) continue
      yield listing
      for (const [folder, stats] of listing.children) {
        if (!stats.isDirectory() || listing.ignoredFolders.has(folder) || !enters(folder)) continue
        pending.push({ folder, outer: listing.rules, stamp: settledStampOf(stats, listing.lookedAt) })
      }
    }
  }

  #tryToList(toList: FolderToList, opensLocked: boolean): Listing | undefined {
    const { folder } = toList
    const lookedAt = Date.now()
    try {
      const stamp = folder ? toList.stamp : settledStampOf(statSync(this.#folders.root), lookedAt)
      const place = { root: this.#folders.root, opensLocked }
      return reachInto(place, folder, () => this.#list({ ...toList, stamp }, lookedAt))
    } catch (error) {
      if (!folder) throw new UserError(`Stet cannot read the project's folder: ${messageOf(error)}`, { cause: error })
      if (isOutOfReach(error)) return undefined
      throw error
    }
  }

  #list(toList: FolderToList, lookedAt: number): Listing {
    const { root } = this.#folders
    const { folder, outer } = toList
    const cached = this.#unchanged(toList) ?? this.#read(toList)
    const rules = (cached.rules = outer.inside(folder, cached.markers, cached.rules))

    const children = new Map<string, Stats>()
    const ignoredFolders = new Set<string>()
    const stamps = new Float64Array(cached.paths.length * 4)
    let isAllSettled = cached.stamp !== null
    let at = 0
    for (const path of cached.paths) {
      const stats = lookUp(locate(root, path))
      if (!stats) {
        isAllSettled = false
        continue
      }
      children.set(path, stats)
      stamps[at++] = stats.ino
      if (stats.isDirectory()) {
        // What is in a folder is the business of its own listing.
        stamps[at++] = stats.mode
        const wasEntered = this.#unchanged({ folder: path, outer: rules, stamp: settledStampOf(stats, lookedAt) })
        if (!wasEntered && rules.ignoresFolder(path)) ignoredFolders.add(path)
      } else {
        stamps[at++] = stats.size
        stamps[at++] = stats.mtimeMs
        stamps[at++] = stats.ctimeMs
        isAllSettled &&= isSettled(stats, lookedAt)
      }
    }
    // The folder's own stamp stands for the names in it.
    const digest = isAllSettled ? createHash('sha1').update(`${cached.stamp} ${rules.key}`).update(stamps) : null
    const { versionControl } = cached
    return {
      folder,
      rules,
      children,
      ignoredFolders,
      versionControl,
      lookedAt,
      digest: digest?.digest('base64') ?? null,
    }
  }

  /** What is remembered of a folder, if it has the same names and lies under the same rules as then. */
  #unchanged({ folder, outer, stamp }: FolderToList): CachedFolder | undefined {
    const earlier = this.#cached.get(folder)
    return stamp !== null && earlier?.stamp === stamp && earlier.outer.key === outer.key ? earlier : undefined
  }

  #read({ folder, outer, stamp }: FolderToList): CachedFolder {
    const names = namesIn(locate(this.#folders.root, folder))
    const cached = {
      stamp,
      paths: names.filter((name) => !isOffLimits(this.#folders, folder, name)).map((name) => childOf(folder, name)),
      markers: names.filter((name) => name.startsWith('.git')),
      versionControl: names.filter((name) => VERSION_CONTROL.has(name)),
      outer,
      rules: this.#cached.get(folder)?.rules,
    }
    this.#cached.set(folder, cached)
    return cached
  }
}
