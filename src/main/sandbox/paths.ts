import { lstatSync, realpathSync, type Stats } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve, sep } from 'node:path'
import { codeOf, isMissing } from '../support/errors'

/** The path is the folder, or lies in it. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)

/** Where a path in `from` is, once `from` is at `to`. */
export const moved = (path: string, from: string, to: string): string => resolve(join(to, path.slice(from.length)))

export const expandHome = (path: string): string => resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()))

/** Undefined when the path leads to nothing that this user can reach. */
export function ifReachable<Value>(look: () => Value): Value | undefined {
  try {
    return look()
  } catch (error) {
    if (isMissing(error) || ['EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG'].includes(codeOf(error) ?? '')) return undefined
    throw error
  }
}

export const statOf = (path: string): Stats | undefined => ifReachable(() => lstatSync(path, { throwIfNoEntry: false }))

export const realPathOf = (path: string): string | undefined => ifReachable(() => realpathSync.native(path))

/** Whether a link or a file stands between `root` and the last name of `path`. Commands can put one there. */
export function isDiverted(root: string, path: string): boolean {
  let folder = root
  for (const name of path.split('/').slice(0, -1)) {
    folder = join(folder, name)
    if (statOf(folder)?.isDirectory() === false) return true
  }
  return false
}
