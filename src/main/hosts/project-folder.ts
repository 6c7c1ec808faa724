import { readdir, realpath, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { codeOf, isMissing, messageOf, UserError } from '../support/errors'

const MAX_COMPLETIONS = 50

const expandHome = (typed: string): string => typed.replace(/^~(?=$|[\\/])/, () => homedir())

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** The real path of a folder that can be a project. */
export async function resolveProjectFolder(typed: string, home: string): Promise<string> {
  const path = resolve(expandHome(typed))
  const root = await realpath(path).catch((error: unknown) => {
    throw new UserError(
      isMissing(error) ? `There is no folder at ${path}.` : `Stet cannot open ${path}: ${messageOf(error)}`,
    )
  })
  if (!(await stat(root)).isDirectory()) throw new UserError(`${path} is a file. Open the folder that holds it.`)
  // History would record its own writes, and the agent could reach the key.
  if (isWithin(root, await realpath(home))) {
    throw new UserError(
      `${root} holds Stet's own data (${home}). Open a folder inside it, or move STET_HOME elsewhere.`,
    )
  }
  return root
}

/** The folders whose path starts with what was typed. */
export async function completeFolder(typed: string): Promise<string[]> {
  const path = expandHome(typed || `~${sep}`)
  const [parent, start] = /[\\/]$/.test(path)
    ? [resolve(path), '']
    : [resolve(dirname(path)), basename(path).toLowerCase()]
  const entries = await readdir(parent, { withFileTypes: true }).catch((error: unknown) => {
    // A path that is half typed often leads nowhere.
    if (codeOf(error)) return []
    throw error
  })
  return entries
    .filter((entry) => entry.isDirectory() && entry.name.toLowerCase().startsWith(start))
    .filter(({ name }) => start !== '' || !name.startsWith('.'))
    .map(({ name }) => join(parent, name))
    .sort()
    .slice(0, MAX_COMPLETIONS)
}
