import { join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { childOf, nameOf } from '../../history/project-path'
import { hashSync } from '../../support/hash'
import { locate, lookUp } from '../disk'
import { textAt } from '../git-head'
import { isDenied } from '../observe'
import { TEMP_NAME } from '../queue/write-plan'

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

/** The ignore rules in force in one folder, read without git. */
export class IgnoreRules {
  readonly #root: string
  readonly #folder: string
  readonly #patterns: Ignore
  readonly #outer: IgnoreRules | undefined
  /** Equal for equal rules. */
  readonly key: string

  constructor(root: string, folder = '', text = '', outer?: IgnoreRules) {
    this.#root = root
    this.#folder = folder
    this.#patterns = ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true }).add(text)
    this.#outer = outer
    this.key = hashSync(`${outer?.key}\0${folder}\0${text}`)
  }

  /** The rules inside a folder that holds `names`. `earlier` is reused while it is the same, as it remembers its answers. */
  inside(folder: string, names: string[], earlier?: IgnoreRules): IgnoreRules {
    const isRepository = names.includes('.git')
    if (!isRepository && !names.includes('.gitignore')) return this
    const files = [...(isRepository ? ['.git/info/exclude'] : []), '.gitignore']
    const text = files.map((file) => textAt(join(this.#root, folder, file)).replace(/^\uFEFF/, '')).join('\n')
    // As in git, the rules of an outer repository stop at a nested one.
    const rules = new IgnoreRules(this.#root, folder, text, isRepository ? undefined : this)
    return earlier?.key === rules.key ? earlier : rules
  }

  ignoresFile(path: string): boolean {
    const { ignored, unignored } = this.#patterns.test(this.#folder ? path.slice(this.#folder.length + 1) : path)
    return ignored || (!unignored && (this.#outer?.ignoresFile(path) ?? false))
  }

  ignoresFolder(path: string): boolean {
    return nameOf(path) === 'node_modules' || this.ignoresFile(`${path}/`) || this.#isVirtualEnvironment(path)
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
