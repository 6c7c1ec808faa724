// How much of a file goes into the commit.
import type { ChangedDiff, ChangedFile } from '../../../shared/changes'
import type { ChosenFile } from '../../../shared/git'

/** Undefined: nothing. */
export type Take = ChosenFile['take'] | undefined
export type Tick = boolean | 'indeterminate'

/** Until the person chooses, a commit takes what is staged, as git's would. With nothing staged it takes all. */
export function firstTakes(files: ChangedFile[]): Map<string, Take> {
  const staged = files.filter((file) => file.staged)
  return new Map(
    staged.length > 0 ? staged.map(({ path }) => [path, 'staged']) : files.map(({ path }) => [path, 'all']),
  )
}

/** What is staged may have changed since it was chosen. */
export function takeNow(take: Take, { staged }: ChangedFile): Take {
  if (take !== 'staged' || staged === 'partly') return take
  return staged && 'all'
}

export const tickOfFile = (take: Take): Tick => take === 'all' || (take !== undefined && 'indeterminate')

export function tickOfHunk(take: Take, { hunks }: Pick<ChangedDiff, 'hunks'>, id: string): Tick {
  if (take !== 'staged') return take === 'all' || (take?.includes(id) ?? false)
  return hunks[id]?.staged === 'partly' ? 'indeterminate' : hunks[id]?.staged === 'wholly'
}

export function withHunk(take: Take, diff: Pick<ChangedDiff, 'hunks'>, hunk: string, isTaken: boolean): Take {
  const all = Object.keys(diff.hunks)
  const ids = all.filter((id) => (id === hunk ? isTaken : tickOfHunk(take, diff, id) === true))
  return ids.length === all.length ? 'all' : ids.length > 0 ? ids : undefined
}

/** The same take unless it names hunks that the file no longer has. */
export function withoutLostHunks(take: Take, { hunks }: Pick<ChangedDiff, 'hunks'>): Take {
  if (!Array.isArray(take) || take.every((id) => id in hunks)) return take
  const ids = take.filter((id) => id in hunks)
  return ids.length > 0 ? ids : undefined
}
