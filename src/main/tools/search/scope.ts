import { missing } from '../files/missing'
import { statsAt } from '../files/open'
import { Refusal } from '../refusals'
import type { AllowedPath, ToolContext } from '../types'

/** Where a search starts. */
export async function openScope(
  allowed: AllowedPath,
  context: ToolContext,
): Promise<AllowedPath & { isFolder: boolean }> {
  const stats = statsAt(allowed, 'read')
  if (stats && !stats.isDirectory() && !stats.isFile()) throw new Refusal(allowed.name, { kind: 'special-file' })
  if (!stats) throw await missing(allowed, context)
  return { ...allowed, isFolder: stats.isDirectory() }
}

export async function openFolder(allowed: AllowedPath, context: ToolContext): Promise<AllowedPath> {
  const scope = await openScope(allowed, context)
  if (!scope.isFolder) throw new Refusal(scope.name, { kind: 'not-a-folder' })
  return scope
}

/** At most `limit` rows, and then how many were left out. */
export function capped(rows: string[], limit: number, advice: string): string {
  const footer = rows.length > limit ? `\n\n[Showing ${limit} of ${rows.length}. ${advice}]` : ''
  return rows.slice(0, limit).join('\n') + footer
}
