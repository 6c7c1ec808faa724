// From a path as the model spelled it to the file behind it, with the checks on the way.
import { statSync, type Stats } from 'node:fs'
import { sep } from 'node:path'
import { MAX_FILE_BYTES } from '../../review/file-rules'
import type { FileContent } from '../../review/types'
import type { Access } from '../../permissions/path-rules'
import { codeOf } from '../../support/errors'
import { isUncPath, resolvePath, type ResolvedPath } from '../../workspace/paths'
import { Refusal } from '../refusals'
import type { ToolContext } from '../types'
import { loadContent } from './content'
import { denialsOf } from './denied'

export interface Place extends ResolvedPath {
  /** For messages and rules: `path` inside the project, else the absolute path, with `/`. */
  name: string
}

/** A file of the project that may be written. */
export interface Target extends Place {
  path: string
  /** The overlay included. Null: no file. */
  content: FileContent | null
}

function placeOf(input: string, access: Access, { workspace, settings }: ToolContext): Place {
  if (!input.isWellFormed()) throw new Refusal(input, { kind: 'lone-surrogate' })
  if (isUncPath(input)) throw new Refusal(input, { kind: 'unc' })
  if (/^~[\\/]/.test(input)) throw new Refusal(input, { kind: 'tilde' })
  const resolved = resolvePath(workspace.root, input)
  if (access === 'write' && resolved.path === undefined) throw new Refusal(input, { kind: 'outside' })
  const name = resolved.path ?? resolved.absolute.replaceAll(sep, '/')
  const denyingRule = denialsOf(settings, access)
  const rule = denyingRule(name) ?? denyingRule(resolved.given)
  if (rule !== undefined) throw new Refusal(input, { kind: 'denied', rule })
  return { ...resolved, name: name || '.' }
}

/** A place that may be read. For one outside the project, the person has agreed. */
export async function readablePlace(input: string, context: ToolContext): Promise<Place> {
  const place = placeOf(input, 'read', context)
  if (place.path !== undefined) return place
  const verdict = await context.gate.allowOutsideRead({ callId: context.callId, path: place.absolute }, context.signal)
  if (!verdict.allowed) throw new Refusal(input, { kind: 'declined', report: verdict.report })
  return place
}

export function statsAt({ absolute, name }: Place, access: Access): Stats | undefined {
  try {
    return statSync(absolute)
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR' && access === 'write') throw new Refusal(name, { kind: 'under-a-file' })
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** What the agent is to see at a place: the overlay, or else the disk. A file past the limit is not opened. */
export async function contentAt(
  place: Place,
  access: Access,
  { desk, reads }: ToolContext,
): Promise<FileContent | null> {
  const { absolute, name, path } = place
  const staged = path === undefined ? undefined : (await desk.staged()).get(path)
  if (staged !== undefined) return staged
  const stats = statsAt(place, access)
  if (!stats) return null
  if (!stats.isFile()) throw new Refusal(name, { kind: stats.isDirectory() ? 'folder' : 'special-file' })
  if (access === 'write' && (stats.mode & 0o222) === 0) throw new Refusal(name, { kind: 'read-only' })
  if (stats.size > MAX_FILE_BYTES)
    throw new Refusal(name, { kind: 'too-large', size: stats.size, limit: MAX_FILE_BYTES })
  try {
    return await loadContent(absolute, stats, reads.nextViewOf(name)?.content)
  } catch (error) {
    throw codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM' ? new Refusal(name, { kind: 'no-permission' }) : error
  }
}

/** The disk does not show yet that a staged file, or its folder, stands in the way. */
async function checkIsFreeOfStaged({ name }: Place, { desk }: ToolContext): Promise<void> {
  for (const [path, staged] of await desk.staged()) {
    if (staged && name.startsWith(`${path}/`)) throw new Refusal(name, { kind: 'under-a-file' })
    if (staged && path.startsWith(`${name}/`)) throw new Refusal(name, { kind: 'folder' })
  }
}

export async function openTarget(input: string, context: ToolContext): Promise<Target> {
  const place = placeOf(input, 'write', context)
  if (input.endsWith('/') || input.endsWith(sep)) throw new Refusal(input, { kind: 'folder' })
  const content = await contentAt(place, 'write', context)
  if (!content) await checkIsFreeOfStaged(place, context)
  context.touched(place.name)
  return { ...place, path: place.name, content }
}
