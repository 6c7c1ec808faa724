import type { Stats } from 'node:fs'
import { isFolder } from '../../history/file-state'
import { childOf, nameOf } from '../../history/project-path'
import { codeOf, isMissing } from '../../support/errors'
import { hashSync } from '../../support/hash'
import { createYielder } from '../../support/yielding'
import { isSettled, linkTargetOf, locate, lookUp, modeOf, stampOf } from '../../workspace/disk'
import { SIZE_LIMITS, unstoredFileOf } from '../../workspace/observe'
import type { StampChecker } from '../../workspace/stamp-check/stamp-checker'
import { Walker, type Listing } from '../../workspace/sweep/walker'
import { LentFolders } from './lent-folders'
import {
  emptySnapshot,
  type ProjectFile,
  type ProjectFolder,
  type ProjectPlace,
  type RulesOutline,
  type Snapshot,
} from './snapshot'

/**
 * Sorts the project's paths into copied, lent, hidden and omitted. It reads no file and does not wait for history.
 * A look has two steps, `list` and `judge`, since the deny rules are matched on the main thread.
 */
export class ProjectFiles {
  readonly #root: string
  readonly #walker: Walker
  readonly #lent: LentFolders
  #folders = new Map<string, ProjectFolder>()
  #unjudged: ProjectFolder[] = []
  /** The rules that everything in `#folders` was judged by. */
  #judgedBy: string | undefined
  /** Whether the walk that was begun ahead has ended well. */
  #ahead: Promise<boolean> | undefined

  constructor(project: ProjectPlace, checker: StampChecker) {
    this.#root = project.root
    this.#walker = new Walker(project, { checker, numbersDigests: true })
    this.#lent = new LentFolders(project)
  }

  /** The part of the first `list` that needs no rules. */
  listAhead(): Promise<void> {
    const walking = this.#walk(false)
    this.#ahead = Promise.allSettled([walking]).then(([{ status }]) => status === 'fulfilled')
    return walking
  }

  /** Gives the paths that `judge` needs a verdict on. A folder's ends in `/`. */
  async list({ key, names }: RulesOutline, hasHeadStart: boolean): Promise<string[]> {
    const isJudged = this.#judgedBy === key
    if (!isJudged) this.#lent.forget()
    this.#judgedBy = undefined
    if (!(await this.#ahead) || !hasHeadStart) await this.#walk(isJudged)

    const lent = [...this.#folders.values()].flatMap((folder) => folder.lent)
    const inLent = await this.#lent.list(lent, names)
    return [...this.#unjudged.flatMap((folder) => spellingsIn(folder, names)), ...inLent]
  }

  async #walk(isJudged: boolean): Promise<void> {
    this.#unjudged = []
    const breathe = createYielder()
    const folders = new Map<string, ProjectFolder>()
    const knownDigestOf = (folder: string): string | null | undefined =>
      isJudged ? this.#folders.get(folder)?.digest : undefined
    for (const listing of this.#walker.walk({ knownDigestOf })) {
      const earlier = this.#folders.get(listing.folder)
      const isKnown = listing.digest !== null && listing.digest === knownDigestOf(listing.folder)
      const folder = earlier && isKnown ? earlier : this.#sort(listing, earlier)
      if (folder !== earlier) this.#unjudged.push(folder)
      folders.set(listing.folder, folder)
      await breathe()
    }
    this.#folders = folders
  }

  judge(deniedPaths: string[], rulesKey: string): Snapshot {
    const denied = new Set(deniedPaths)
    for (const folder of denied.size > 0 ? this.#unjudged : []) {
      const hidden = spellingsIn(folder).filter((path) => denied.has(path))
      folder.hidden = hidden.map((path) => path.replace(/\/$/, ''))
      for (const path of folder.hidden) folder.children.delete(path)
      folder.lent = folder.lent.filter((path) => !denied.has(`${path}/`))
      folder.omitted = folder.omitted.filter(({ path }) => !denied.has(path))
    }
    this.#unjudged = []
    this.#lent.judge(denied)
    this.#judgedBy = rulesKey
    return this.#snapshot()
  }

  #snapshot(): Snapshot {
    const snapshot = emptySnapshot()
    const ruleKeys = new Set<string>()
    const pending = ['']
    for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
      const folder = this.#folders.get(path)
      if (!folder) {
        snapshot.omitted.push({ path, reason: 'unreadable' })
        continue
      }
      snapshot.folders.set(path, folder)
      ruleKeys.add(folder.rules.key)
      for (const hidden of folder.hidden) snapshot.hidden.push(hidden)
      for (const omission of folder.omitted) snapshot.omitted.push(omission)
      for (const lent of folder.lent) {
        const { version, hidden } = this.#lent.describe(lent)
        snapshot.lent.push(lent)
        snapshot.lentVersions.set(lent, version)
        for (const inner of hidden) snapshot.hidden.push(inner)
      }
      for (const file of folder.children.values()) if (isFolder(file.state)) pending.push(file.path)
    }
    return { ...snapshot, ignoreRulesKey: hashSync([...ruleKeys].sort().join()) }
  }

  #sort(listing: Listing, earlier: ProjectFolder | undefined): ProjectFolder {
    const { digest, rules, ignoredFolders, lookedAt } = listing
    const folder: ProjectFolder = {
      digest,
      rules,
      children: new Map(),
      lent: [...ignoredFolders],
      hidden: [],
      omitted: [],
    }
    for (const name of listing.versionControl) {
      const path = childOf(listing.folder, name)
      const stats = lookUp(locate(this.#root, path))
      if (stats?.isDirectory()) folder.lent.push(path)
      else if (stats?.isFile() && name === '.git') folder.gitFile = path
    }
    for (const [path, stats] of listing.children) {
      if (ignoredFolders.has(path) || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) continue
      if (stats.size > SIZE_LIMITS.ignored && !stats.isDirectory() && rules.ignoresFile(path)) {
        folder.omitted.push({ path, reason: 'large' })
        continue
      }
      const stamp = !stats.isDirectory() && isSettled(stats, lookedAt) ? stampOf(stats) : null
      const known = earlier?.children.get(path)
      const state = stamp !== null && known?.stamp === stamp ? known.state : this.#stateWithoutReading(path, stats)
      if (state === null) continue
      folder.children.set(path, {
        path,
        size: stats.size,
        mode: modeOf(stats),
        modifiedMs: stats.mtimeMs,
        stamp,
        rules,
        state,
      })
    }
    return folder
  }

  /** Null for a link that has gone meanwhile. */
  #stateWithoutReading(path: string, stats: Stats): ProjectFile['state'] | null {
    if (stats.isDirectory()) return { kind: 'folder', mode: modeOf(stats) }
    if (stats.isFile()) return stats.size > SIZE_LIMITS.ordinary ? unstoredFileOf(stats, 'large') : undefined
    try {
      return { kind: 'link', target: linkTargetOf(locate(this.#root, path)) }
    } catch (error) {
      if (isMissing(error) || codeOf(error) === 'EINVAL') return null
      throw error
    }
  }
}

/** `.git` is lent although file tools may not read it, so the rules are not asked about it. */
function spellingsIn({ children, lent, omitted }: ProjectFolder, names = /^/): string[] {
  const spellings: string[] = []
  const add = (path: string, end: string): unknown => names.test(nameOf(path)) && spellings.push(path + end)
  for (const { path, state } of children.values()) add(path, isFolder(state) ? '/' : '')
  for (const path of lent) if (nameOf(path) !== '.git') add(path, '/')
  for (const { path } of omitted) add(path, '')
  return spellings
}
