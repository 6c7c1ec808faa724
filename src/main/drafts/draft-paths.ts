import { readlinkSync } from 'node:fs'
import { join, relative, resolve, sep } from 'node:path'
import { ancestorsOf, childOf, parentOf } from '../history/project-path'
import { UserError } from '../support/errors'
import { lookUp } from '../workspace/disk'
import { isForeignUncPath, pathWithin, resolvePath, type ResolvedPath } from '../workspace/paths'
import type { CopySummary } from './copy/copy'

const MAX_LINKS = 40

/** Where a project's paths lie in one draft. */
export class DraftPaths {
  readonly #projectRoot: string
  readonly #root: string
  readonly #lent: Set<string>
  readonly #own: Set<string>

  constructor(projectRoot: string, root: string, { notCopied, ownInLent }: CopySummary) {
    this.#projectRoot = projectRoot
    this.#root = root
    this.#lent = new Set(notCopied.lent)
    this.#own = new Set(ownInLent)
  }

  locate(path: string): string {
    const way = [...ancestorsOf(path), path]
    const isLent = way.some((each) => this.#lent.has(each)) && !way.some((each) => this.#own.has(each))
    // A folder that the draft made in a lent one is not in the project.
    const isOnlyOwn = isLent && this.#own.size > 0 && !lookUp(join(this.#projectRoot, path))
    return join(isLent && !isOnlyOwn ? this.#projectRoot : this.#root, path)
  }

  resolve(input: string): ResolvedPath {
    if (isForeignUncPath(input, this.#projectRoot) || input.includes('\0')) return resolvePath(this.#projectRoot, input)
    const spelled = resolve(this.#projectRoot, input)
    const given = relative(this.#projectRoot, spelled).split(sep).join('/')
    let next: string | undefined = spelled
    let absolute = spelled
    for (let links = 0; next !== undefined; links++) {
      if (links > MAX_LINKS) throw new UserError(`Cannot use the path ${input}: its symbolic links form a loop.`)
      absolute = next
      next = this.#followFirstLink(absolute)
    }
    const path = this.#pathOf(absolute)
    return { absolute: path === undefined ? absolute : join(this.#projectRoot, path), path, given }
  }

  /** A link may name the project's folder or the copy's. Both stand for the draft. */
  #pathOf(absolute: string): string | undefined {
    return pathWithin(this.#root, absolute) ?? pathWithin(this.#projectRoot, absolute)
  }

  /** Undefined when no link is left in it. */
  #followFirstLink(absolute: string): string | undefined {
    const path = this.#pathOf(absolute)
    if (path === undefined) {
      const real = resolvePath(this.#projectRoot, absolute).absolute
      return real === absolute ? undefined : real
    }
    const names = path ? path.split('/') : []
    let reached = ''
    for (const [index, name] of names.entries()) {
      reached = childOf(reached, name)
      const place = this.locate(reached)
      if (!lookUp(place)?.isSymbolicLink()) continue
      return resolve(this.#projectRoot, parentOf(reached), readlinkSync(place), ...names.slice(index + 1))
    }
    return undefined
  }
}
