import type { ChangeKind } from '../../shared/diff'
import type { DiffInput } from '../text/diff/describe'
import type { FileChange } from '../workspace/types'
import type { DraftFile, FileContent } from './types'

/** One file as a card shows it. A move is one change, whose `before` is the file at `movedFrom`. */
export interface Change<Content = FileContent> extends Omit<DraftFile, 'before' | 'after'> {
  before: Content | null
  after: Content | null
  /** Why it no longer fits the files. */
  conflict?: string
}

/** Files by path. Null: no file. */
export type Tree = Map<string, FileContent | null>

export function changesOf(files: DraftFile[]): Change[] {
  const deleted = new Map(files.filter(({ after }) => !after).map((file) => [file.path, file]))
  const sources = new Set<DraftFile>()
  const changes = files.map(({ movedFrom, ...file }): Change => {
    const source = movedFrom === undefined || file.before ? undefined : deleted.get(movedFrom)
    if (!source || sources.has(source)) return file
    sources.add(source)
    return { ...file, movedFrom, before: source.before }
  })
  return changes.filter((_, index) => !sources.has(files[index] as DraftFile))
}

export const draftFilesOf = (changes: Change[]): DraftFile[] =>
  changes.flatMap(({ path, movedFrom, before, after, encoding }) =>
    movedFrom === undefined
      ? [{ path, before, after, encoding }]
      : [
          { path: movedFrom, before, after: null, encoding },
          { path, movedFrom, before: null, after, encoding },
        ],
  )

export const fileChangesOf = (changes: Change[]): FileChange[] =>
  draftFilesOf(changes).map(({ path, before, after }) => ({
    path,
    expected: before?.hash ?? null,
    // A mode that the change leaves alone stays the file's own, even if that has changed since.
    next: after && { ...after, mode: after.mode === before?.mode ? undefined : after.mode },
  }))

/** No more than a diff needs, since all of it may be copied to a worker. */
export const sidesOf = ({ path, movedFrom, before, after, encoding }: Change): DiffInput => ({
  path,
  movedFrom,
  before,
  after,
  encoding,
})

export const pathsOf = (changes: Change<unknown>[]): string[] =>
  changes.flatMap(({ path, movedFrom }) => (movedFrom === undefined ? [path] : [movedFrom, path]))

export const kindOf = ({ before, after, movedFrom }: Change<unknown>): ChangeKind =>
  !after ? 'deleted' : !before || movedFrom !== undefined ? 'added' : 'modified'

/** An unset mode matches any. */
export const isSameContent = (a: FileContent | null, b: FileContent | null): boolean =>
  a?.hash === b?.hash && (a?.mode === undefined || b?.mode === undefined || (a.mode & 0o777) === (b.mode & 0o777))

export const changesNothing = ({ before, after, movedFrom }: Change): boolean =>
  movedFrom === undefined && isSameContent(before, after)

export const reversed = ({ path, movedFrom, before, after, encoding }: Change): Change => ({
  ...(movedFrom === undefined ? { path } : { path: movedFrom, movedFrom: path }),
  before: after,
  after: before,
  encoding,
})

/** The touched files as they are before the first of the changes, or after the last. */
export function treeOf(changes: Change[], side: 'before' | 'after'): Tree {
  const tree: Tree = new Map()
  for (const file of draftFilesOf(changes)) {
    if (side === 'after' || !tree.has(file.path)) tree.set(file.path, file[side])
  }
  return tree
}
