// Invariant: `look` writes nothing in `.git`, reaches no remote, and runs no program that the repository's own
// configuration names, but for the filters of a trusted project. Only a commit writes with `act`.
import { devNull } from 'node:os'
import { resolve } from 'node:path'
import { findOutside } from '../support/find-program'
import { gitFolderOf } from '../workspace/git-head'
import { pathWithin } from '../workspace/paths'
import { fieldsOf, lineOf, runGit, type Git } from './run-git'

export interface Repository {
  /** The folder with this work tree's HEAD and index. */
  gitFolder: string
  /** The project's place in the work tree: empty, or a path that ends in `/`. */
  prefix: string
  /** The filters that `look` does not run. */
  idleFilters: ReadonlySet<string>
  /** `core.autocrlf` is on, in either of its ways. */
  convertsLineEnds: boolean
  look: Git
  /** Git as the person would run it. */
  act: Git
}

/** Stet may have been started by a hook or an alias, where these name another repository. */
const PLACE_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|\w+_PATHSPECS)$/

const LOOKING_VARIABLES = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' }
const LOOKING_CONFIG: Setting[] = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', devNull],
  ['core.splitIndex', 'false'],
  ['log.showSignature', 'false'],
]

type Setting = [key: string, value: string]

/** Unlike `-c`, these take a key with `=` in it. */
function withConfig(env: NodeJS.ProcessEnv, settings: Setting[]): NodeJS.ProcessEnv {
  const first = Number(env.GIT_CONFIG_COUNT ?? 0)
  const variables = settings.flatMap(([key, value], index): Setting[] => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ])
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) }
}

export async function readConfig(git: Git): Promise<{ scope: string; key: string; value?: string }[]> {
  const fields = fieldsOf(await git(['config', '--list', '--show-scope', '-z']))
  return fields.flatMap((scope, index) => {
    const [key = '', value] = fields[index + 1]?.split('\n') ?? []
    return index % 2 === 0 ? [{ scope, key, value }] : []
  })
}

/** Undefined where git is not installed, or the project is in no work tree or is ignored by it. Throws UserError. */
export async function openRepository(root: string, isTrusted: boolean): Promise<Repository | undefined> {
  const gitFolder = gitFolderOf(root)
  const file = gitFolder && findOutside(root, 'git')
  if (!gitFolder || !file) return undefined
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !PLACE_VARIABLES.test(name)))
  const gitIn =
    (cwd: string, own: NodeJS.ProcessEnv): Git =>
    (args, options) =>
      runGit({ file, args, cwd, env: own }, options)
  const lookingEnv = withConfig({ ...env, ...LOOKING_VARIABLES }, LOOKING_CONFIG)
  const inRoot = gitIn(root, lookingEnv)

  const [place, config] = await Promise.all([
    inRoot(['rev-parse', '--is-inside-work-tree', '--show-cdup']),
    readConfig(inRoot),
  ])
  const [isInside, up = ''] = lineOf(place).split('\n')
  if (isInside !== 'true') return undefined
  if (up && (await inRoot(['check-ignore', '.'], { answers: [1] })).length > 0) return undefined
  // A git that is too old to read its configuration from the environment would run all that is turned off here.
  if (!config.some(({ scope, key }) => scope === 'command' && key === 'core.hookspath')) return undefined

  const top = resolve(root, up)
  const isIdle = ({ scope, key }: { scope: string; key: string }): boolean =>
    !isTrusted && ['local', 'worktree'].includes(scope) && /^(filter|lfs\.extension)\./.test(key)
  const idle = config.filter(isIdle).map(({ key }) => key)
  const idleFilters = new Set(idle.flatMap((key) => /^filter\.(.*)\.\w+$/s.exec(key)?.[1] ?? []))
  const turnedOff = [...idle, ...[...idleFilters].map((name) => `filter.${name}.required`)]
  const autocrlf = config.findLast(({ key }) => key === 'core.autocrlf')
  return {
    gitFolder,
    prefix: up && `${pathWithin(top, root)}/`,
    idleFilters,
    convertsLineEnds: autocrlf !== undefined && !/^(false|no|off|0|)$/i.test(autocrlf.value ?? 'true'),
    look: gitIn(
      top,
      withConfig(
        lookingEnv,
        turnedOff.map((key) => [key, '']),
      ),
    ),
    act: gitIn(top, env),
  }
}
