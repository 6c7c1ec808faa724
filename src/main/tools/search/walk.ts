import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { nameOf, ripgrep, type Search } from './ripgrep'

const WALK_FLAGS = ['--hidden', '--glob=!.git', '--glob=!node_modules/']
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

/** Runs ripgrep on the files at or under `start` that the project's own ignore files leave. */
export async function walk(start: string, search: Walk): Promise<void> {
  const flags = [...search.flags, ...WALK_FLAGS]
  let reached: Set<string> | undefined
  if (!existsSync(join(search.root, '.git'))) {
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
