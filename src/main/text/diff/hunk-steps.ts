import type { Hunk } from '../../../shared/diff'
import { editsBetween, type Budget } from './edits'
import { linesIn } from './sides'

export type OldLines = Pick<Hunk, 'oldStart' | 'oldLines'>

/** They share a line of the old text, or touch. */
export const overlap = (a: OldLines, b: OldLines): boolean =>
  a.oldStart <= b.oldStart + b.oldLines && b.oldStart <= a.oldStart + a.oldLines

/**
 * `versions` of a file go from the present back in time. For each hunk against `base`, this gives the versions that
 * changed its lines, back to when those were last as in the base. The oldest is among them when they never were.
 */
export function versionsBehindHunks(
  { base, versions, hunks }: { base: Buffer | null; versions: (Buffer | null)[]; hunks: OldLines[] },
  budget: Budget,
): number[][] {
  const old = linesIn(base)
  const found = hunks.map((): number[] => [])
  /** How each hunk that is still followed reads in the version looked at last. */
  const followed = new Map<number, string | undefined>(hunks.map((_, index) => [index, undefined]))
  for (const [age, bytes] of versions.entries()) {
    const lines = linesIn(bytes)
    if (followed.size === 0) break
    const edits = old && lines ? editsBetween(old, lines, budget) : undefined
    for (const [index, newer] of followed) {
      const { oldStart = 0, oldLines = 0 } = hunks[index] ?? {}
      const own = edits?.filter(
        ({ oldFrom, oldTo }) => oldFrom < oldStart + oldLines + Number(!oldLines) && oldTo >= oldStart - 1,
      )
      const reading =
        own?.map((edit) => [edit.oldFrom, edit.oldTo, lines?.keys(edit.newFrom, edit.newTo)].join()).join() ?? 'binary'
      if (newer !== undefined && newer !== reading) found[index]?.push(age - 1)
      if (reading === '') followed.delete(index)
      else followed.set(index, reading)
    }
  }
  for (const index of followed.keys()) found[index]?.push(versions.length - 1)
  return found
}
