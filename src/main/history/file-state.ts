import type { ChangeKind } from '../../shared/diff'
import type { EntryFile } from '../../shared/timeline'
import type { ContentHash } from '../support/hash'

export interface StoredFile {
  kind: 'file'
  hash: ContentHash
  size: number
  /** Unset only until a new file is written: it takes the system's default. */
  mode?: number
  /** Set while the file has several hard links. */
  inode?: number
}

export interface UnstoredFile {
  kind: 'unstored'
  reason: 'large' | 'unreadable' | 'no-room'
  size: number
  mode: number
  modifiedMs: number
}

/** Each goes on from "The file". */
export const WHY_UNSTORED: Record<UnstoredFile['reason'], string> = {
  large: 'is too large for history to store',
  unreadable: 'could not be read',
  'no-room': 'found no room in history, since the disk was full',
}

/** What is at a path. Null: nothing. These objects are stored as JSON, so their shape is part of the format. */
export type FileState =
  StoredFile | UnstoredFile | { kind: 'link'; target: string } | { kind: 'folder'; mode?: number } | null

/** The one shape of a change, from the tool or the command that makes it to the disk. */
export interface Change {
  path: string
  before: FileState
  after: FileState
  /** Ignore rules excluded the file, and no tool had changed it. */
  ignored?: boolean
  /** It may be all that is left of something that history does not store. */
  fromUncovered?: boolean
  /** On the added half of a rename: the path of the deleted half. */
  movedFrom?: string
}

export const isFolder = (state: FileState | undefined): boolean => state?.kind === 'folder'

/** A file or a link. */
export const isLeaf = (state: FileState): boolean => state !== null && state.kind !== 'folder'

/** Equal for two states exactly when a rewind need not tell them apart. */
export function signatureOf(state: FileState): string {
  switch (state?.kind) {
    case 'file':
      return `file ${state.hash} ${state.mode}`
    case 'unstored':
      return `unstored ${state.size} ${state.modifiedMs} ${state.mode}`
    case 'link':
      return `link ${state.target}`
    case 'folder':
      return `folder ${state.mode}`
    default:
      return 'nothing'
  }
}

export function isSameState(a: FileState, b: FileState): boolean {
  // A large review asks this many times of each file, and making the signatures is most of the cost.
  if (a?.kind === 'file' && b?.kind === 'file' && a.hash !== b.hash) return false
  return a === b || signatureOf(a) === signatureOf(b)
}

export const hashesIn = (states: FileState[]): ContentHash[] =>
  states.flatMap((state) => (state?.kind === 'file' ? [state.hash] : []))

export const parseState = (json: string | null): FileState => (json === null ? null : (JSON.parse(json) as FileState))

/** Where a file and a folder swap places, it is the file that is added or deleted. */
export function changeKindOf({ before, after }: Change): ChangeKind {
  const exists = isLeaf(before) || isLeaf(after) ? isLeaf : isFolder
  if (!exists(before)) return 'added'
  return exists(after) ? 'modified' : 'deleted'
}

export function entryFileOf(change: Change, movedFrom?: string | null): EntryFile {
  const { path, before, after, ignored } = change
  const isUnstored =
    before?.kind === 'unstored' || after?.kind === 'unstored' || (ignored && isFolder(before) && !after)
  return {
    path,
    change: changeKindOf(change),
    ...(movedFrom ? { movedFrom } : {}),
    ...(isUnstored && { unstored: true }),
    ...(!isLeaf(before) && !isLeaf(after) && { folder: true }),
  }
}
