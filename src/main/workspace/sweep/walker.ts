import { createHash } from 'node:crypto'
import { statSync, type Stats } from 'node:fs'
import { childOf } from '../../history/project-path'
import { codeOf, isMissing, messageOf, UserError } from '../../support/errors'
import { reachInto } from '../access'
import { isSettled, locate, lookUp, namesIn, settledStampOf, type NativePath } from '../disk'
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
  children: { path: string; place: NativePath }[]
  /** The names that bear on ignore rules. */
  markers: string[]
  versionControl: string[]
  outer: IgnoreRules
  rules?: IgnoreRules
  /** The last digest, and what it was made of. Comparing is far cheaper than hashing. */
  digested?: { digest: string; rules: IgnoreRules; stamps: number[] }
}

/** A folder as its parent's listing saw it. */
interface FolderToList {
  folder: string
  outer: IgnoreRules
  stamp: string | null
}

type Listed = [listing: Listing, subfolders: FolderToList[]]

/** The folder's own stamp stands for the names in it. */
function digestOf(cached: CachedFolder, rules: IgnoreRules, stamps: number[]): string {
  const earlier = cached.digested
  const isSame = earlier?.rules === rules && earlier.stamps.length === stamps.length
  if (isSame && stamps.every((stamp, index) => stamp === earlier.stamps[index])) return earlier.digest
  const padded = new Float64Array(cached.children.length * 4)
  padded.set(stamps)
  const digest = createHash('sha1').update(`${cached.stamp} ${rules.key}`).update(padded).digest('base64')
  cached.digested = { digest, rules, stamps }
  return digest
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
      const listed = this.#tryToList(next, opens(next.folder))
      if (!listed) continue
      const [listing, subfolders] = listed
      yield listing
      for (const subfolder of subfolders) if (enters(subfolder.folder)) pending.push(subfolder)
    }
  }

  #tryToList(toList: FolderToList, opensLocked: boolean): Listed | undefined {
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

  #list(toList: FolderToList, lookedAt: number): Listed {
    const { folder, outer } = toList
    const cached = this.#unchanged(toList) ?? this.#read(toList)
    const rules = (cached.rules = outer.inside(folder, cached.markers, cached.rules))

    const children = new Map<string, Stats>()
    const ignoredFolders = new Set<string>()
    const subfolders: FolderToList[] = []
    const stamps: number[] = []
    let isAllSettled = cached.stamp !== null
    for (const { path, place } of cached.children) {
      const stats = lookUp(place)
      if (!stats) {
        isAllSettled = false
        continue
      }
      children.set(path, stats)
      if (stats.isDirectory()) {
        // What is in a folder is the business of its own listing.
        stamps.push(stats.ino, stats.mode)
        const subfolder = { folder: path, outer: rules, stamp: settledStampOf(stats, lookedAt) }
        const wasEntered = this.#unchanged(subfolder) !== undefined
        if (!wasEntered && rules.ignoresFolder(path)) ignoredFolders.add(path)
        else subfolders.push(subfolder)
      } else {
        stamps.push(stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs)
        isAllSettled &&= isSettled(stats, lookedAt)
      }
    }
    const { versionControl } = cached
    const digest = isAllSettled ? digestOf(cached, rules, stamps) : null
    return [{ folder, rules, children, ignoredFolders, versionControl, lookedAt, digest }, subfolders]
  }

  /** What is remembered of a folder, if it has the same names and lies under the same rules as then. */
  #unchanged({ folder, outer, stamp }: FolderToList): CachedFolder | undefined {
    const earlier = this.#cached.get(folder)
    return stamp !== null && earlier?.stamp === stamp && earlier.outer.key === outer.key ? earlier : undefined
  }

  #read({ folder, outer, stamp }: FolderToList): CachedFolder {
    const { root } = this.#folders
    const names = namesIn(locate(root, folder))
    const paths = names.filter((name) => !isOffLimits(this.#folders, folder, name)).map((name) => childOf(folder, name))
    const cached = {
      stamp,
      children: paths.map((path) => ({ path, place: locate(root, path) })),
      markers: names.filter((name) => name.startsWith('.git')),
      versionControl: names.filter((name) => VERSION_CONTROL.has(name)),
      outer,
      rules: this.#cached.get(folder)?.rules,
    }
    this.#cached.set(folder, cached)
    return cached
  }
}
