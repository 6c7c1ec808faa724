import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { ancestorsOf } from '../../history/project-path'
import { IgnoreRules } from '../../workspace/sweep/ignore-rules'
import { nameOf, ripgrep, type Search } from './ripgrep'

const WALK_FLAGS = ['--hidden', '--glob=!.git']
const IGNORE_SOURCES = ['.gitignore', '.ignore', '.rgignore', '.git']

/** A record of ripgrep's that is only a file's name. */
export const NAME_RECORD = /([^\0]*)\0/

/** The first field of each record is a file's name. */
type Walk = Omit<Search, 'paths' | 'onRecord'> & { onFile(name: string, fields: string[]): void }

function hasIgnoreFileAbove(folder: string): boolean {
  const parent = dirname(folder)
  if (parent === folder) return false
  return IGNORE_SOURCES.some((name) => existsSync(join(parent, name))) || hasIgnoreFileAbove(parent)
}

/** The files under `start` that a walk from the top of the project comes to. Undefined when `start` is ignored. */
async function reachedFromTop(start: string, { root, signal }: Walk): Promise<Set<string> | undefined> {
  const names = new Set<string>()
  const onFile = (name: string): void => void (name.startsWith(`${start}/`) && names.add(name))
  await walk('.', { root, signal, flags: ['--files'], record: NAME_RECORD, onFile })
  return names.size > 0 ? names : undefined
}

/** Whether the rules ignore the folder, one above it, or all that could be in it. */
function isIgnored(root: string, start: string): boolean {
  if (start === '.' || isAbsolute(start)) return false
  const markersIn = (folder: string): string[] =>
    ['.git', '.gitignore'].filter((name) => existsSync(join(root, folder, name)))
  let rules = new IgnoreRules(root).inside('', markersIn(''))
  for (const folder of [...ancestorsOf(start), start]) {
    if (rules.ignoresFolder(folder)) return true
    rules = rules.inside(folder, markersIn(folder))
  }
  return rules.ignoresFile(`${start}/${randomUUID()}`)
}

/** Runs ripgrep on the files at or under `start` that the project's own ignore files leave, or on all in an ignored folder. */
export async function walk(start: string, search: Walk): Promise<void> {
  const takesAll = isIgnored(search.root, start)
  const flags = [...search.flags, ...WALK_FLAGS, takesAll ? '--no-ignore' : '--glob=!node_modules/']
  let reached: Set<string> | undefined
  if (!takesAll && !existsSync(join(search.root, '.git'))) {
    flags.push('--no-require-git')
    // With no repository to stop at, ripgrep obeys the ignore files of all folders above `start`, or of none.
    if (!isAbsolute(start) && hasIgnoreFileAbove(search.root)) {
      flags.push('--no-ignore-parent')
      if (start !== '.') reached = await reachedFromTop(start, search)
    }
  }
  await ripgrep({
    ...search,
    flags,
    paths: [start],
    onRecord([printed = '', ...fields]) {
      const name = nameOf(printed)
      if (reached?.has(name) ?? true) search.onFile(name, fields)
    },
  })
}
