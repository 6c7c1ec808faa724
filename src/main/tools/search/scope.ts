import { missing } from '../files/missing'
import { readablePlace, statsAt, type Place } from '../files/target'
import { Refusal } from '../refusals'
import type { ToolContext } from '../types'
import { below, stagedFiles } from './project-files'

/** Where a search starts. It may exist only in the overlay. */
export async function openScope(
  input: string | undefined,
  context: ToolContext,
): Promise<Place & { isFolder: boolean }> {
  const place = await readablePlace(input || '.', context)
  const stats = statsAt(place, 'read')
  if (stats && !stats.isDirectory() && !stats.isFile()) throw new Refusal(place.name, { kind: 'special-file' })
  if (stats) return { ...place, isFolder: stats.isDirectory() }
  const staged = await stagedFiles(place.name, context)
  if (staged.size === 0) throw await missing(place, context)
  return { ...place, isFolder: !staged.has(place.name) }
}

export async function openFolder(input: string | undefined, context: ToolContext): Promise<Place> {
  const scope = await openScope(input, context)
  if (!scope.isFolder) throw new Refusal(scope.name, { kind: 'not-a-folder' })
  return scope
}

/** Matches names under `start`. A pattern without `/` matches a file's own name at any depth, and `!` negates. */
export async function globMatcher(pattern: string, start: string): Promise<(name: string) => boolean> {
  const { default: picomatch } = await import('picomatch')
  const isMatch = picomatch(pattern, { dot: true })
  if (!pattern.includes('/')) return (name) => isMatch(name.slice(name.lastIndexOf('/') + 1))
  return (name) => isMatch(below(start, name) || name)
}

/** At most `limit` rows, and then how many were left out. */
export function capped(rows: string[], limit: number, advice: string): string {
  const footer = rows.length > limit ? `\n\n[Showing ${limit} of ${rows.length}. ${advice}]` : ''
  return rows.slice(0, limit).join('\n') + footer
}
