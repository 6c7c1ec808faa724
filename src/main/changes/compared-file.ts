import type { ChangedFile } from '../../shared/changes'
import type { FileState } from '../history/file-state'
import { UserError } from '../support/errors'
import type { Differ } from '../text/diff/differ'
import type { KeptInput } from '../text/diff/kept-file'
import type { Side } from '../text/diff/sides'

/** A state, with its bytes when it is a stored file. */
export interface Loaded {
  state: FileState
  bytes?: Buffer
}

export interface Sides {
  base: Loaded
  present: Loaded
}

/** A file that differs from an earlier point. Its contents are loaded when they are needed. */
export interface ComparedFile {
  row: ChangedFile
  /** The timeline's entries from this one on may have made the difference. */
  firstEntry: number
  /** Or why the two cannot be compared. */
  load(): Promise<Sides | { obstacle: string }>
  /** Where only a part is staged. Undefined when that has no lines. */
  loadStaged?(sides: Sides): Promise<Buffer | undefined>
}

export type ReadContent = (hash: string, path?: string) => Promise<Buffer>

export const loadState = async (read: ReadContent, state: FileState, path: string): Promise<Loaded> =>
  state?.kind === 'file' ? { state, bytes: await read(state.hash, path) } : { state }

export const hasLines = ({ base, present }: Sides): boolean =>
  [base, present].every(({ state, bytes }) => bytes !== undefined || state === null) &&
  (base.bytes ?? present.bytes) !== undefined

export const contentNameOf = ({ state }: Loaded): string => (state?.kind === 'file' ? state.hash : '')

const sideOf = ({ state, bytes }: Loaded): Side | null =>
  state?.kind === 'file' && bytes ? { bytes, mode: state.mode } : null

/** As a change under review of which all is kept. A hunk has the same id in every text that makes it to this base. */
export function diffInputOf({ path, movedFrom }: ChangedFile, { base, present }: Sides, bytes?: Buffer): KeptInput {
  const after = bytes ? { bytes } : sideOf(present)
  const sides = { base: sideOf(base), proposed: after, kept: after }
  return { path, movedFrom, sides, idPrefix: `${path} ${contentNameOf(base)}` }
}

/** The new side with the old lines in place of those hunks. Null: no file. */
export async function withoutHunks(differ: Differ, input: KeptInput, hunks: string[]): Promise<Buffer | null> {
  const result = await differ.chooseHunks({ ...input, hunks, keep: false })
  if (result.refusal !== undefined) throw new UserError(result.refusal)
  return typeof result.kept === 'string' ? (input.sides[result.kept]?.bytes ?? null) : result.kept
}

/** Throws UserError unless the file is as it was seen. */
export function asSeen<File extends ComparedFile>(
  files: ReadonlyMap<string, File>,
  { path, version }: { path: string; version: string },
): File {
  const file = files.get(path)
  if (file?.row.version === version) return file
  throw new UserError(`${path} has changed since you saw it, so nothing was done. Look at it again.`)
}
