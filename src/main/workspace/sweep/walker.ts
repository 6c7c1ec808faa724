import { createHash } from 'node:crypto'
import { statSync, type Stats } from 'node:fs'
import { childOf } from '../../history/project-path'
import { codeOf, isMissing, messageOf, UserError } from '../../support/errors'
import { joinPaths } from '../../support/joined-paths'
import { reachInto } from '../access'
import { isSettled, locate, lookUp, namesIn, settledStampOf, type NativePath } from '../disk'
import { isDenied } from '../observe'
import type { StampChecker, StampedFiles } from '../stamp-check/stamp-checker'
import { IgnoreRules, isOffLimits, VERSION_CONTROL, type ProjectFolders } from './ignore-rules'

export interface Listing {
  folder: string
  rules: IgnoreRules
  /** By path. Where the walk was told that its digest is known, files may be left out. */
  children: Map<string, Stats>
  count: number
  ignoredFolders: Set<string>
  /** Which of `.git` and its like it holds. They are not among `children`. */
  versionControl: string[]
  /** Taken before any child was looked at. */
  lookedAt: number
  /** Equal for two listings between which nothing changed. Null while something is too recent to be sure. */
  digest: string | null
}

interface WalkerOptions {
  checker?: StampChecker
  /** Its digests are never stored, so they need only differ from each other, which saves the hashing. */
  numbersDigests?: boolean
}

interface WalkOptions {
  /** Asked about a folder only once the listing of its parent was taken. */
  enters?: (folder: string) => boolean
  /** Lets the walk get past the mode of a folder that would be passed over as unreadable. */
  opens?: (folder: string) => boolean
  /** The digest of a listing that the caller needs no more of. It pays only in a walk of the whole project. */
  knownDigestOf?: (folder: string) => string | null | undefined
}

interface Child {
  path: string
  place: NativePath
}

/** What a digest is made of. Comparing is far cheaper than hashing. */
interface Seen {
  rules: IgnoreRules
  fileStamps: number[]
  folders: Child[]
  /** What is in a folder is the business of its own listing, so these are its inode, mode and whether it is ignored. */
  folderStamps: number[]
}

interface CachedFolder {
  stamp: string | null
  children: Child[]
  /** The names that bear on ignore rules. */
  markers: string[]
  versionControl: string[]
  outer: IgnoreRules
  rules?: IgnoreRules
  digested?: Seen & { digest: string; files?: StampedFiles }
}

/** A folder as its parent's listing saw it. */
interface FolderToList {
  folder: string
  outer: IgnoreRules
  stamp: string | null
}

/** What was seen of a folder, if its files need no new look. */
type Recall = (folder: string, cached: CachedFolder) => CachedFolder['digested']

type Listed = [listing: Listing, subfolders: FolderToList[]]

const areEqual = (one: number[], other: number[]): boolean =>
  one === other || (one.length === other.length && one.every((number, index) => number === other[index]))

const isAlike = (one: Seen, other: Seen): boolean =>
  one.rules === other.rules &&
  areEqual(one.fileStamps, other.fileStamps) &&
  areEqual(one.folderStamps, other.folderStamps)

/** The folder's own stamp stands for the names in it. */
function hashOf(stamp: string | null, { rules, fileStamps, folderStamps }: Seen): string {
  const numbers = new Float64Array(fileStamps.concat(folderStamps))
  return createHash('sha1').update(`${stamp} ${rules.key}`).update(numbers).digest('base64')
}

function filesAmong(children: Child[], { folders, fileStamps }: Seen): StampedFiles {
  const others = new Set(folders)
  return {
    paths: joinPaths(children.filter((child) => !others.has(child)).map(({ path }) => path)),
    stamps: fileStamps,
  }
}

const isOutOfReach = (error: unknown): boolean =>
  isDenied(error) || isMissing(error) || codeOf(error) === 'ENAMETOOLONG'

/** Lists a project's folders. It remembers their names, so an unchanged folder costs one `lstat` for each child. */
export class Walker {
  readonly #folders: ProjectFolders
  readonly #noRules: IgnoreRules
  readonly #cached = new Map<string, CachedFolder>()
  readonly #options: WalkerOptions
  #digestCount = 0

  constructor(folders: ProjectFolders, options: WalkerOptions = {}) {
    this.#folders = folders
    this.#noRules = new IgnoreRules(folders.root)
    this.#options = options
  }

  /** A folder comes before those in it. */
  *walk({ enters = () => true, opens = () => false, knownDigestOf }: WalkOptions = {}): Generator<Listing> {
    const recall = knownDigestOf && this.#checkKnown(knownDigestOf)
    const pending: FolderToList[] = [{ folder: '', outer: this.#noRules, stamp: null }]
    for (let next = pending.pop(); next; next = pending.pop()) {
      const listed = this.#tryToList(next, opens(next.folder), recall)
      if (!listed) continue
      const [listing, subfolders] = listed
      yield listing
      for (const subfolder of subfolders) if (enters(subfolder.folder)) pending.push(subfolder)
    }
  }

  #checkKnown(knownDigestOf: NonNullable<WalkOptions['knownDigestOf']>): Recall {
    const known: Required<Pick<CachedFolder, 'children' | 'digested'>>[] = []
    for (const [folder, { children, digested }] of this.#cached)
      if (digested && digested.digest === knownDigestOf(folder)) known.push({ children, digested })
    const pathCount = known.reduce((sum, { children }) => sum + children.length, 0)
    const list = (): StampedFiles[] =>
      known.map(({ children, digested }) => (digested.files ??= filesAmong(children, digested)))
    const areUntouched = this.#options.checker?.check(this.#folders.root, pathCount, list)
    // What the caller knows can change during the walk.
    return (folder, { digested }) =>
      areUntouched?.(digested?.files) && digested?.digest === knownDigestOf(folder) ? digested : undefined
  }

  #tryToList(toList: FolderToList, opensLocked: boolean, recall?: Recall): Listed | undefined {
    const { folder } = toList
    const lookedAt = Date.now()
    try {
      const stamp = folder ? toList.stamp : settledStampOf(statSync(this.#folders.root), lookedAt)
      const place = { root: this.#folders.root, opensLocked }
      return reachInto(place, folder, () => this.#list({ ...toList, stamp }, lookedAt, recall))
    } catch (error) {
      if (!folder) throw new UserError(`Stet cannot read the project's folder: ${messageOf(error)}`, { cause: error })
      if (isOutOfReach(error)) return undefined
      throw error
    }
  }

  #list(toList: FolderToList, lookedAt: number, recall?: Recall): Listed {
    const { folder, outer } = toList
    const cached = this.#unchanged(toList) ?? this.#read(toList)
    const rules = (cached.rules = outer.inside(folder, cached.markers, cached.rules))
    const untouched = recall?.(folder, cached)

    const children = new Map<string, Stats>()
    const ignoredFolders = new Set<string>()
    const subfolders: FolderToList[] = []
    const seen: Seen = { rules, fileStamps: [], folders: [], folderStamps: [] }
    let isAllSettled = cached.stamp !== null
    for (const child of untouched?.folders ?? cached.children) {
      const { path } = child
      const stats = lookUp(child.place)
      if (!stats) {
        isAllSettled = false
        continue
      }
      children.set(path, stats)
      if (stats.isDirectory()) {
        const subfolder = { folder: path, outer: rules, stamp: settledStampOf(stats, lookedAt) }
        const isIgnored = this.#unchanged(subfolder) === undefined && rules.ignoresFolder(path)
        if (isIgnored) ignoredFolders.add(path)
        else subfolders.push(subfolder)
        seen.folders.push(child)
        seen.folderStamps.push(stats.ino, stats.mode, Number(isIgnored))
      } else {
        seen.fileStamps.push(stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino)
        isAllSettled &&= isSettled(stats, lookedAt)
      }
    }
    if (untouched && !(isAllSettled && isAlike(untouched, { ...seen, fileStamps: untouched.fileStamps })))
      return this.#list(toList, lookedAt)
    const digest = untouched?.digest ?? (isAllSettled ? this.#digestOf(cached, seen) : null)
    const [count, { versionControl }] = [untouched ? cached.children.length : children.size, cached]
    return [{ folder, rules, children, count, ignoredFolders, versionControl, lookedAt, digest }, subfolders]
  }

  #digestOf(cached: CachedFolder, seen: Seen): string {
    if (cached.digested && isAlike(cached.digested, seen)) return cached.digested.digest
    const digest = this.#options.numbersDigests ? String(++this.#digestCount) : hashOf(cached.stamp, seen)
    cached.digested = { ...seen, digest }
    return digest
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
