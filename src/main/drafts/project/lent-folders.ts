import { createHash, randomUUID } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { childOf, nameOf } from '../../history/project-path'
import { isMissing } from '../../support/errors'
import { createYielder } from '../../support/yielding'
import { isSettled, locate, lookUp, stampOf } from '../../workspace/disk'
import { isDenied } from '../../workspace/observe'
import { isOffLimits } from '../../workspace/sweep/ignore-rules'
import type { ProjectPlace } from './snapshot'

interface Listed {
  /** Null while the folder is too recent for one. */
  stamp: string | null
  folders: string[]
  hidden: string[]
}

/** Git keeps no folder in these, and they may hold thousands of files. */
const LOOSE_OBJECTS = /\/objects\/[0-9a-f]{2}$/

/**
 * Lists the folders inside lent ones, but looks at no file. That finds what a rule denies there, and tells when an
 * install or a commit has changed them.
 */
export class LentFolders {
  readonly #project: ProjectPlace
  #listed = new Map<string, Listed>()
  #unjudged: { listed: Listed; paths: string[] }[] = []

  constructor(project: ProjectPlace) {
    this.#project = project
  }

  forget(): void {
    this.#listed.clear()
  }

  /** Gives the paths that `judge` needs a verdict on: those with one of `names`. A folder's ends in `/`. */
  async list(lent: string[], names: RegExp): Promise<string[]> {
    const breathe = createYielder()
    const listed = new Map<string, Listed>()
    const pending = lent.map((folder) => ({ folder, isJudged: nameOf(folder) !== '.git' }))
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { folder, isJudged } = next
      const listing = this.#tryToList(folder, isJudged ? names : undefined)
      if (listing) listed.set(folder, listing)
      for (const inner of listing?.folders ?? []) pending.push({ folder: inner, isJudged })
      await breathe()
    }
    this.#listed = listed
    return this.#unjudged.flatMap(({ paths }) => paths)
  }

  judge(denied: Set<string>): void {
    for (const { listed, paths } of denied.size > 0 ? this.#unjudged : []) {
      listed.hidden = paths.filter((path) => denied.has(path)).map((path) => path.replace(/\/$/, ''))
    }
    this.#unjudged = []
  }

  describe(lent: string): { version: string; hidden: string[] } {
    const version = createHash('sha1')
    const hidden = new Set<string>()
    const pending = [lent]
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      const listed = this.#listed.get(folder)
      if (!listed || hidden.has(folder)) continue
      version.update(listed.stamp ?? randomUUID())
      for (const path of listed.hidden) hidden.add(path)
      for (const inner of listed.folders) pending.push(inner)
    }
    return { version: version.digest('base64'), hidden: [...hidden] }
  }

  #tryToList(folder: string, judgedNames: RegExp | undefined): Listed | undefined {
    const place = locate(this.#project.root, folder)
    try {
      const lookedAt = Date.now()
      const stats = lookUp(place)
      if (!stats?.isDirectory()) return undefined
      const stamp = isSettled(stats, lookedAt) ? stampOf(stats) : null
      const earlier = this.#listed.get(folder)
      if (stamp !== null && earlier?.stamp === stamp) return earlier

      const listed: Listed = { stamp, folders: [], hidden: [] }
      const paths: string[] = []
      const holdsOnlyObjects = !judgedNames && LOOSE_OBJECTS.test(folder)
      for (const child of holdsOnlyObjects ? [] : readdirSync(place, { withFileTypes: true })) {
        const isJudged = judgedNames?.test(child.name)
        if ((!isJudged && !child.isDirectory()) || isOffLimits(this.#project, folder, child.name)) continue
        const path = childOf(folder, child.name)
        if (child.isDirectory()) listed.folders.push(path)
        if (isJudged) paths.push(child.isDirectory() ? `${path}/` : path)
      }
      this.#unjudged.push({ listed, paths })
      return listed
    } catch (error) {
      if (isDenied(error) || isMissing(error)) return undefined
      throw error
    }
  }
}
