import { join } from 'node:path'
import { childOf, nameOf } from '../../history/project-path'
import { hashSync } from '../../support/hash'
import { locate, lookUp } from '../disk'
import { isDenied } from '../observe'
import { TEMP_NAME } from '../queue/write-plan'
import { bytesAt, ignoreConfigOf } from './git-config'
import { charactersOf, IgnorePatterns } from './ignore-patterns'

/** Where a project is, and which folders in it are Stet's own. */
export interface ProjectFolders {
  root: string
  ownFolders: string[]
}

export const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj'])

/** What history never looks at, under any rules. */
export const isOffLimits = ({ ownFolders }: ProjectFolders, folder: string, name: string): boolean =>
  VERSION_CONTROL.has(name) ||
  TEMP_NAME.test(name) ||
  (ownFolders.length > 0 && ownFolders.includes(childOf(folder, name)))

const BOM = charactersOf(Buffer.from('\uFEFF'))

function patternsIn(file: string): string {
  const text = charactersOf(bytesAt(file))
  return text.startsWith(BOM) ? text.slice(BOM.length) : text
}

/** The ignore rules in force in one folder, read without git. A path is judged once its folder has passed. */
export class IgnoreRules {
  readonly #root: string
  readonly #folder: string
  readonly #text: string
  readonly #outer: IgnoreRules | undefined
  readonly #ignoresCase: boolean
  #patterns: IgnorePatterns | undefined
  /** Equal for equal rules. */
  readonly key: string

  constructor(root: string, folder = '', text = '', outer?: IgnoreRules, ignoresCase = process.platform !== 'linux') {
    this.#root = root
    this.#folder = folder
    this.#text = text
    this.#outer = outer
    this.#ignoresCase = ignoresCase
    this.key = hashSync(`${outer?.key}\0${folder}\0${ignoresCase}\0${text}`)
  }

  /** The rules inside a folder that holds `names`. `earlier` is reused while it is the same, as it is compiled. */
  inside(folder: string, names: string[], earlier?: IgnoreRules): IgnoreRules {
    const isRepository = names.includes('.git')
    if (!isRepository && !names.includes('.gitignore')) return this
    const place = join(this.#root, folder)
    const config = isRepository ? ignoreConfigOf(place) : { excludeFiles: [], ignoresCase: this.#ignoresCase }
    // As in git, a `.gitignore` that is a link is not followed, and an outer repository's rules stop at a nested one.
    const own = [join(place, '.gitignore')].filter((file) => lookUp(file)?.isFile())
    const text = [...config.excludeFiles, ...own].map(patternsIn).join('\n') + '\n'
    const rules = new IgnoreRules(this.#root, folder, text, isRepository ? undefined : this, config.ignoresCase)
    return earlier?.key === rules.key ? earlier : rules
  }

  ignoresFile(path: string): boolean {
    return this.#ignores(path, false)
  }

  ignoresFolder(path: string): boolean {
    return nameOf(path) === 'node_modules' || this.#ignores(path, true) || this.#isVirtualEnvironment(path)
  }

  #ignores(path: string, isFolder: boolean): boolean {
    this.#patterns ??= new IgnorePatterns(this.#text, this.#ignoresCase)
    const verdict = this.#patterns.ignores(this.#folder ? path.slice(this.#folder.length + 1) : path, isFolder)
    return verdict ?? (this.#outer ? this.#outer.#ignores(path, isFolder) : false)
  }

  #isVirtualEnvironment(path: string): boolean {
    try {
      return lookUp(locate(this.#root, `${path}/pyvenv.cfg`)) !== undefined
    } catch (error) {
      if (isDenied(error)) return false
      throw error
    }
  }
}
