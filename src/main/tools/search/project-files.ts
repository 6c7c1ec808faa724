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
  signal?: AbortSignal
}

/** The files on disk that are neither ignored nor denied, in no set order. */
export async function listProjectFiles({ root, settings, start = '.', wanted, signal }: Listing): Promise<string[]> {
  const denyingRule = denialsOf(settings)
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

/** The files that the overlay adds or changes at or under `start`, but for denied ones. */
export async function stagedFiles(
  start: string,
  { review, settings, workspace }: ToolContext,
): Promise<Map<string, Buffer>> {
  const denyingRule = denialsOf(settings)
  const files = new Map<string, Buffer>()
  for (const [name, state] of await review.staged()) {
    const isWanted = state?.kind === 'file' && below(start, name) !== undefined && !denyingRule(name)
    if (isWanted) files.set(name, await workspace.contents.read(state.hash))
  }
  return files
}

/** The files under `start` as the agent is to see them, with the overlay laid over the disk. Sorted. */
export async function visibleFiles(
  start: string,
  context: ToolContext,
  wanted?: (name: string) => boolean,
): Promise<string[]> {
  const { workspace, settings, review, signal } = context
  const overlay = await review.staged()
  const onDisk = await listProjectFiles({ root: workspace.root, settings, start, wanted, signal })
  const staged = [...(await stagedFiles(start, context)).keys()].filter((name) => wanted?.(name) ?? true)
  return [...onDisk.filter((name) => !overlay.has(name)), ...staged].sort()
}
