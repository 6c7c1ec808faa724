import { isAbsolute, join } from 'node:path'
import type { ProjectSettings } from '../../settings/types'
import { denialsOf } from '../files/denied'
import type { ToolContext } from '../types'
import { NAME_RECORD, walk } from './walk'

interface Listing {
  root: string
  settings: ProjectSettings
  /** A name from the root, or absolute. */
  start?: string
  wanted?: (name: string) => boolean
  /** The tool whose own deny rules count too. */
  tool?: string
  signal?: AbortSignal
}

/** The files on disk that are neither ignored nor denied, in no set order. */
export async function listProjectFiles({
  root,
  settings,
  start = '.',
  wanted,
  tool,
  signal,
}: Listing): Promise<string[]> {
  const denyingRule = denialsOf(settings, 'read', tool)
  const names: string[] = []
  await walk(start, {
    root,
    signal,
    flags: ['--files'],
    record: NAME_RECORD,
    onFile(name) {
      if ((wanted?.(name) ?? true) && !denyingRule(name)) names.push(name)
    },
  })
  return names
}

/** What a name has after the folder `start`. Undefined when it lies elsewhere, and empty for `start` itself. */
export function below(start: string, name: string): string | undefined {
  if (start === '.') return name
  if (name === start) return ''
  const prefix = start.endsWith('/') ? start : `${start}/`
  return name.startsWith(prefix) ? name.slice(prefix.length) : undefined
}

/** The folder from which `start` is searched: the draft's, but the project's for what the draft has only been lent. */
export function searchRootOf(start: string, { workspace, folder }: ToolContext): string {
  const isOwn = !isAbsolute(start) && folder.locate(start) !== join(workspace.root, start)
  return isOwn ? folder.locate('') : workspace.root
}

/** Sorted. */
export async function visibleFiles(
  start: string,
  context: ToolContext,
  wanted?: (name: string) => boolean,
): Promise<string[]> {
  const { settings, tool, signal } = context
  return (await listProjectFiles({ root: searchRootOf(start, context), settings, start, wanted, tool, signal })).sort()
}
