import { existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { codeOf } from '../support/errors'
import { hashSync } from '../support/hash'
import { readOptional } from '../support/read-optional'
import { replaceFile } from '../support/replace-file'
import {
  identityOf,
  identitySchema,
  isAt,
  seemsMovedTo,
  wasRenamedNearby,
  wasRenamedTo,
  type Identity,
} from './identity'
import { projectsFolderOf } from './projects-folder'

export interface Move {
  from: string
  /** It is the very same folder, and not only one that looks like it. */
  isCertain: boolean
}

export const identityFileOf = (folder: string): string => join(folder, 'project.json')

/** Format 1 wrote none, and one that does not read is written anew. */
function storedIdentity(folder: string): Identity | undefined {
  try {
    return identitySchema.safeParse(JSON.parse(readOptional(identityFileOf(folder))?.toString() ?? 'null')).data
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === 'EACCES') return undefined
    throw error
  }
}

/** A data folder is named after the project's first path, and keeps that name when the project moves. */
export function findDataFolder(home: string, root: string): { folder: string; move?: Move } {
  const projects = projectsFolderOf(home)
  const readableName = basename(root).replace(/[^\w-]+/g, '_')
  const named = join(projects, `${readableName.slice(0, 40)}-${hashSync(root).slice(0, 16)}`)
  const isInPlace = (identity?: Identity): boolean => identity?.root === root && isAt(identity, root)
  if (isInPlace(storedIdentity(named))) return { folder: named }

  const now = identityOf(root)
  const known = (existsSync(projects) ? readdirSync(projects) : []).flatMap((name) => {
    const identity = storedIdentity(join(projects, name))
    return identity ? { folder: join(projects, name), identity } : []
  })
  const find = (fits: (identity: Identity) => boolean): (typeof known)[number] | undefined =>
    known.find(({ identity }) => fits(identity))
  let free = named
  for (let count = 2; known.some(({ folder }) => folder === free); count++) free = `${named}-${count}`

  const same = find(isInPlace) ?? find((earlier) => wasRenamedTo(earlier, now))
  // A folder that was deleted and made again needs its history most of all.
  const found =
    same ??
    find((earlier) => earlier.root === root && !wasRenamedNearby(earlier)) ??
    (existsSync(free) ? undefined : find((earlier) => seemsMovedTo(earlier, now)))
  if (!found) return { folder: free }
  const from = found.identity.root
  return { folder: found.folder, move: from === root ? undefined : { from, isCertain: found === same } }
}

export function saveIdentity(folder: string, identity: Identity): void {
  if (JSON.stringify(identity) === JSON.stringify(storedIdentity(folder))) return
  try {
    replaceFile(identityFileOf(folder), JSON.stringify(identity), { mode: 0o600, flush: true })
  } catch (error) {
    // A full disk must not close the way back. The next start tries again.
    if (!['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '')) throw error
  }
}
