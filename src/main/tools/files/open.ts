// From a path that a call may use to the file behind it, with the checks on the way.
import { statSync, type Stats } from 'node:fs'
import { sep } from 'node:path'
import { MAX_FILE_BYTES } from '../../review/file-rules'
import type { FileContent } from '../../history/file-content'
import type { Access } from '../../permissions/path-rules'
import { codeOf } from '../../support/errors'
import { Refusal } from '../refusals'
import type { AllowedPath, ToolContext } from '../types'
import { loadContent } from './content'

/** A file of the project that may be written. */
export interface FileToChange extends AllowedPath {
  path: string
  /** Null: no file. */
  content: FileContent | null
}

export function statsAt({ location, name }: AllowedPath, access: Access): Stats | undefined {
  try {
    return statSync(location)
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR' && access === 'write') throw new Refusal(name, { kind: 'under-a-file' })
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** A file past the limit is not opened. */
export async function contentAt(
  allowed: AllowedPath,
  access: Access,
  { reads }: ToolContext,
): Promise<FileContent | null> {
  const { location, name } = allowed
  const stats = statsAt(allowed, access)
  if (!stats) return null
  if (!stats.isFile()) throw new Refusal(name, { kind: stats.isDirectory() ? 'folder' : 'special-file' })
  if (access === 'write' && (stats.mode & 0o222) === 0) throw new Refusal(name, { kind: 'read-only' })
  if (stats.size > MAX_FILE_BYTES)
    throw new Refusal(name, { kind: 'too-large', size: stats.size, limit: MAX_FILE_BYTES })
  try {
    return await loadContent(location, stats, reads.nextViewOf(name)?.content)
  } catch (error) {
    throw codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM' ? new Refusal(name, { kind: 'no-permission' }) : error
  }
}

export async function openFileToChange(allowed: AllowedPath, context: ToolContext): Promise<FileToChange> {
  const { spelled } = allowed
  if (spelled.endsWith('/') || spelled.endsWith(sep)) throw new Refusal(spelled, { kind: 'folder' })
  const content = await contentAt(allowed, 'write', context)
  context.touched(allowed.name)
  return { ...allowed, path: allowed.name, content }
}
