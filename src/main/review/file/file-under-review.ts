// Invariant: `kept` is all that Accept writes. Every mark, tally and report is read from the three versions here.
import type { ChangeKind, LineCounts } from '../../../shared/diff'
import type { LineComment, ReviewedFile } from '../../../shared/review'
import { changeKindOf, isSameState, signatureOf, type Change, type FileState } from '../../history/file-state'
import type { Region } from '../../text/diff/regions'
import type { Versions } from '../../text/diff/versions'

/** Where a file is in one version, and what it is there. */
export interface FileVersion {
  path: string
  state: FileState
}

/** It is stored as JSON, so its shape is part of the format. */
export interface FileUnderReview extends Versions<FileVersion> {
  id: number
  /** Where the three texts differ, once the person has chosen among their lines. */
  regions?: Region[]
  /** The encoding that Read was given for it. */
  encoding?: string
  /** What was kept before the whole file was rejected, so that taking that back loses no rewording. */
  beforeRejection?: Pick<FileUnderReview, 'kept' | 'regions'>
  keptLineEnds?: true
  /** A hash of the input of the last call that changed it. */
  lastCall?: string
  comments: LineComment[]
  isTicked?: boolean
  /** What was proposed when the person last ticked or rejected it, or requested changes. */
  lastLook?: FileVersion
  conflict?: string
  needsAnotherLook?: string
  /** Worked out whenever the versions change, since a list of thousands cannot wait for their diffs. */
  derived?: { version: string; counts: LineCounts }
}

export const NO_LINES: LineCounts = { added: 0, removed: 0 }

export const isSameVersion = (a: FileVersion, b: FileVersion): boolean =>
  a.path === b.path && isSameState(a.state, b.state)

/** But for a file's mode. */
export const isSameContent = (a: FileState, b: FileState): boolean =>
  a?.kind === 'file' && b?.kind === 'file' ? a.hash === b.hash : signatureOf(a) === signatureOf(b)

export function markOf({ base, proposed, kept }: Versions<FileVersion>): ReviewedFile['mark'] {
  if (isSameVersion(kept, base)) return isSameVersion(proposed, base) ? 'unchanged' : 'rejected'
  return isSameVersion(kept, proposed) ? 'kept' : 'partly-kept'
}

export const isWritten = ({ base, kept }: FileUnderReview): boolean => !isSameVersion(kept, base)

export const movedFromOf = ({ base, proposed }: FileUnderReview): string | undefined =>
  base.path === proposed.path ? undefined : base.path

export function summaryOfChange(
  base: FileVersion,
  after: FileVersion,
): { path: string; change: ChangeKind; movedFrom?: string } {
  const { path, state } = after
  if (base.path !== path) return { path, change: 'added', movedFrom: base.path }
  return { path, change: base.state || state ? changeKindOf({ path, before: base.state, after: state }) : 'modified' }
}

export const changesMode = ({ state: before }: FileVersion, { state: after }: FileVersion): boolean =>
  before?.kind === 'file' && after?.kind === 'file' && before.mode !== after.mode

/** A rewording stands when the agent then deletes or replaces the file, and is what the new side has to show. */
export function shownVersionOf({ base, proposed, kept }: FileUnderReview): FileVersion {
  const isOwnWork = !isSameContent(kept.state, base.state) && kept.state?.kind !== proposed.state?.kind
  return isOwnWork ? { path: proposed.path, state: kept.state } : proposed
}

export function rowOf(file: FileUnderReview): ReviewedFile {
  const { id, base, proposed, kept, comments, isTicked = false, lastLook, conflict, needsAnotherLook } = file
  const { version = '', counts = NO_LINES } = file.derived ?? {}
  return {
    ...{ id, version, counts, comments, isTicked, conflict, needsAnotherLook },
    ...summaryOfChange(base, shownVersionOf(file)),
    mark: markOf(file),
    sinceLook: lastLook && (isSameVersion(lastLook, proposed) ? 'same' : 'changed'),
    keepsMove: base.path === proposed.path ? undefined : kept.path === proposed.path,
    keepsMode: changesMode(base, proposed) ? !changesMode(kept, proposed) : undefined,
  }
}

/** Only a file that exists on both sides can be said to move, and a new file over an old one takes its mode. */
export function normalised(file: FileUnderReview): FileUnderReview {
  const home = file.base.state ? file.base.path : file.proposed.path
  const baseMode = file.base.state?.kind === 'file' ? file.base.state.mode : undefined
  const settled = ({ path, state }: FileVersion): FileVersion => ({
    path: file.base.state && file.proposed.state && state ? path : home,
    state: state?.kind === 'file' ? { ...state, mode: state.mode ?? baseMode } : state,
  })
  const [base, proposed, kept] = [settled(file.base), settled(file.proposed), settled(file.kept)]
  const hasChoices = !isSameContent(kept.state, proposed.state)
  return { ...file, base, proposed, kept, regions: hasChoices ? file.regions : undefined }
}

/** One file for each change, and one for both halves of a move. All of it is kept. They count from `firstId`. */
export function filesOfChanges(changes: Change[], firstId = 1, encoding?: string): FileUnderReview[] {
  const deleted = new Map(changes.filter(({ after }) => !after).map((change) => [change.path, change]))
  const sources = new Map<Change, Change>()
  for (const change of changes) {
    const source = change.movedFrom === undefined || change.before ? undefined : deleted.get(change.movedFrom)
    if (source && deleted.delete(source.path)) sources.set(change, source)
  }
  return changes
    .filter(({ path, after }) => after ?? deleted.has(path))
    .map((change, index) => {
      const source = sources.get(change) ?? change
      const proposed = { path: change.path, state: change.after }
      const base = { path: source.path, state: source.before }
      return normalised({ id: firstId + index, base, proposed, kept: proposed, encoding, comments: [] })
    })
}

/** From the base of the files to another of their versions, by path. */
export function changesOfFiles(files: FileUnderReview[], version: 'proposed' | 'kept'): Change[] {
  const changes = new Map<string, Change>()
  const at = (path: string): Change => changes.get(path) ?? { path, before: null, after: null }
  for (const { base, [version]: after } of files) {
    if (base.state) changes.set(base.path, { ...at(base.path), before: base.state })
    const movedFrom = base.path === after.path ? {} : { movedFrom: base.path }
    if (after.state) changes.set(after.path, { ...at(after.path), after: after.state, ...movedFrom })
  }
  return [...changes.values()].filter(({ before, after }) => !isSameState(before, after))
}
