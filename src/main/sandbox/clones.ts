import { execFile } from 'node:child_process'
import { constants, copyFileSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { cp, rename } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { codeOf, messageOf, UserError } from '../support/errors'
import { readOptional } from '../support/read-optional'
import { fingerprint, hasEntries, removeTree } from './layers'
import { ifReachable, statOf } from './paths'

export interface Clone {
  source: string
  /** Where the clone is. */
  content: string
  layer: string
  isGit: boolean
}

/** Node clones one file at a time, and not at all on macOS. */
const CP_FLAGS = process.platform === 'darwin' ? ['-cRp'] : ['-a', '--reflink=auto']

/** Whether the file system can share the project's blocks with a copy in `folder`. */
export function canCloneCheaply(projectRoot: string, folder: string): boolean {
  if (statSync(projectRoot).dev !== statSync(folder).dev) return false
  const probe = join(folder, 'probe')
  writeFileSync(probe, 'probe')
  try {
    copyFileSync(probe, `${probe}-clone`, constants.COPYFILE_FICLONE_FORCE)
    return true
  } catch (error) {
    if (['ENOTSUP', 'EXDEV', 'EINVAL', 'ENOSYS', 'ENOTTY'].includes(codeOf(error) ?? '')) return false
    throw error
  }
}

const BUILD_OUTPUTS = ['dist', 'build', 'out', 'lib', 'coverage']
const SMALL = { entries: 2000, bytes: 50_000_000 }

/** Build scripts start by removing such a folder, which they could not do to a mount point. */
export function isSmallBuildOutput(root: string): boolean {
  if (!BUILD_OUTPUTS.includes(basename(root))) return false
  const paths = [root]
  let bytes = 0
  for (const path of paths) {
    const stat = statOf(path)
    bytes += stat?.size ?? 0
    const names = stat?.isDirectory() ? ifReachable(() => readdirSync(path)) : []
    if (!names || bytes > SMALL.bytes || paths.length + names.length > SMALL.entries) return false
    paths.push(...names.map((name) => join(path, name)))
  }
  return true
}

export const wasCloned = (layer: string): boolean => statOf(asCloned(layer)) !== undefined

const asCloned = (layer: string): string => join(layer, 'as-cloned')

export async function isCloneWritten({ content, layer, isGit }: Clone): Promise<boolean> {
  const before = readOptional(asCloned(layer))?.toString()
  return before !== undefined && before !== (await fingerprint(content, isGit))
}

/** A clone that is there is kept, unless it `isStale` and nothing was written in it. */
export async function ensureClone(clone: Clone, isStale: boolean): Promise<void> {
  const { source, content, layer, isGit } = clone
  if (wasCloned(layer) && statOf(content)) {
    if (!isStale || (await isCloneWritten(clone))) return
    await removeTree(content)
  }
  const unfinished = join(layer, 'unfinished')
  await Promise.all([removeTree(unfinished), removeTree(asCloned(layer))])
  for (const folder of [layer, dirname(content)]) mkdirSync(folder, { recursive: true })
  try {
    await promisify(execFile)('cp', [...CP_FLAGS, source, unfinished])
  } catch (error) {
    await removeTree(unfinished)
    throw new UserError(`${source} could not be lent to the draft: ${messageOf(error)}`)
  }
  const hasOwnFiles = statOf(content)?.isDirectory() && hasEntries(content)
  if (hasOwnFiles) await cp(content, unfinished, { recursive: true, verbatimSymlinks: true })
  await removeTree(content)
  await rename(unfinished, content)
  writeFileSync(asCloned(layer), hasOwnFiles ? 'written' : await fingerprint(content, isGit))
}
