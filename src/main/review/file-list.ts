// What follows from all the files of a review together.
import type { ReviewSummary } from '../../shared/review'
import { hashesIn, isFolder, isLeaf, type Change, type FileState } from '../history/file-state'
import { ancestorsOf } from '../history/project-path'
import type { ContentHash } from '../support/hash'
import { changesOfFiles, isWritten, markOf, type FileUnderReview } from './file/file-under-review'
import type { Card, Review } from './records'

/** A folder that merely comes or goes with the files in it is no choice of its own. */
export function listedFiles(files: FileUnderReview[]): FileUnderReview[] {
  const comesOrGoes = ({ base, proposed }: FileUnderReview): boolean =>
    !isLeaf(base.state) && !isLeaf(proposed.state) && isFolder(base.state) !== isFolder(proposed.state)
  if (!files.some(comesOrGoes)) return files
  const parents = new Set(
    files.flatMap(({ base, proposed }) => [...ancestorsOf(base.path), ...ancestorsOf(proposed.path)]),
  )
  return files.filter((file) => !comesOrGoes(file) || !parents.has(file.base.path))
}

/** What Accept writes. */
export function keptChanges(files: FileUnderReview[]): Change[] {
  const listed = new Set(listedFiles(files))
  const written = [...listed].filter(isWritten)
  const filled = new Set(written.flatMap(({ kept }) => (kept.state ? ancestorsOf(kept.path) : [])))
  const emptied = new Set(written.flatMap(({ base }) => (base.state ? ancestorsOf(base.path) : [])))
  const isNeeded = ({ base }: FileUnderReview): boolean => (base.state ? emptied : filled).has(base.path)
  return changesOfFiles([...written, ...files.filter((file) => !listed.has(file) && isNeeded(file))], 'kept')
}

export const statesOf = (changes: Change[]): Map<string, FileState> =>
  new Map(changes.map(({ path, after }) => [path, after]))

/** What a draft has in place of the project's. */
export const proposedStates = (files: FileUnderReview[]): Map<string, FileState> =>
  statesOf(changesOfFiles(files, 'proposed'))

export function sharedPathObstacle(files: FileUnderReview[]): string | undefined {
  const taken = new Set<string>()
  const shared = files.find(({ kept }) => kept.state && taken.size === taken.add(kept.path).size)?.kept.path
  return shared && `Two files would be at ${shared}. Keep or reject both of their changes.`
}

export const isBlockedByConflict = (file: FileUnderReview): boolean => file.conflict !== undefined && isWritten(file)

/** Some of the listed files, with the folders that come or go with them. */
export function someFiles(files: FileUnderReview[], isChosen: (file: FileUnderReview) => boolean): FileUnderReview[] {
  const listed = new Set(listedFiles(files))
  const chosen = new Set([...listed].filter(isChosen))
  if (chosen.size === listed.size) return files
  const above = new Set([...chosen].flatMap(({ base, proposed }) => [base.path, proposed.path].flatMap(ancestorsOf)))
  return files.filter((file) => (listed.has(file) ? chosen.has(file) : above.has(file.base.path)))
}

/** What Apply decides of a draft. A file in conflict stays behind. */
export const appliedFiles = (files: FileUnderReview[]): FileUnderReview[] =>
  someFiles(files, (file) => !isBlockedByConflict(file))

/** Why the files cannot be accepted as they stand. */
export function obstacleOf(files: FileUnderReview[], kind: Review['kind']): string | undefined {
  const all = listedFiles(files)
  const conflicting = all.find(isBlockedByConflict)
  if (conflicting && kind === 'card') {
    return all.length === 1
      ? 'A conflict cannot be accepted.'
      : `Reject ${conflicting.proposed.path} first: it has a conflict.`
  }
  const listed = all.filter((file) => !isBlockedByConflict(file))
  const unseen = listed.find(({ needsAnotherLook }) => needsAnotherLook)
  if (unseen) return `Look at ${unseen.proposed.path} again first.`
  if (listed.some(isWritten)) return sharedPathObstacle(files)
  return conflicting ? 'All that is kept has a conflict.' : 'Nothing is left to accept.'
}

export type Tally = Pick<
  ReviewSummary,
  'fileCount' | 'keptCount' | 'tickedCount' | 'commentCount' | 'counts' | 'obstacle'
>

export function tallyOf(files: FileUnderReview[], kind: Review['kind']): Tally {
  const listed = listedFiles(files)
  const total = (count: (file: FileUnderReview) => number | boolean | undefined): number =>
    listed.reduce((sum, file) => sum + Number(count(file) ?? 0), 0)
  return {
    fileCount: listed.length,
    keptCount: total(isWritten),
    tickedCount: total(({ isTicked }) => isTicked),
    commentCount: total(({ comments }) => comments.filter(({ text }) => text.trim()).length),
    counts: {
      added: total(({ derived }) => derived?.counts.added),
      removed: total(({ derived }) => derived?.counts.removed),
    },
    obstacle: obstacleOf(files, kind),
  }
}

/** A file for which nothing is proposed any more leaves the review, unless the person has written on it. */
export const isStillUnderReview = (file: FileUnderReview): boolean =>
  markOf(file) !== 'unchanged' || file.comments.length > 0

/** All that history must hold for a review with these files and cards. */
export function contentsOf(files: FileUnderReview[], cards: Card[]): ContentHash[] {
  const versions = files.flatMap(({ base, proposed, kept, beforeRejection, lastLook }) => [
    base,
    proposed,
    kept,
    beforeRejection?.kept ?? kept,
    lastLook ?? kept,
  ])
  const changes = cards.flatMap((card) => card.changes)
  return hashesIn([...versions.map(({ state }) => state), ...changes.flatMap(({ before, after }) => [before, after])])
}
