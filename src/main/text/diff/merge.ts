import { textOf } from '../encoding'
import { isNotebookPath, parseNotebook } from '../notebook/notebook'
import { ByteLines } from './byte-lines'
import { mergeLines } from './carry-lines'
import type { Budget } from './edits'

export interface MergeInput {
  /** Given, a merge that would break a notebook is a conflict. */
  path?: string
  base: Buffer
  ours: Buffer
  theirs: Buffer
  encoding?: string
}

export function breaksNotebook({ path = '', encoding }: Partial<MergeInput>, before: Buffer, after: Buffer): boolean {
  const isNotebook = (bytes: Buffer): boolean => parseNotebook(textOf(bytes, encoding)) !== undefined
  return isNotebookPath(path) && isNotebook(before) && !isNotebook(after)
}

/** Both sides' changes to `base`, line by line, or null when they conflict. */
export function mergeBytes(input: MergeInput, budget: Budget): Buffer | null {
  if (input.base.equals(input.ours)) return input.theirs
  if (input.base.equals(input.theirs) || input.ours.equals(input.theirs)) return input.ours
  const [base, ours, theirs] = [input.base, input.ours, input.theirs].map((bytes) =>
    ByteLines.ofText(bytes, input.encoding),
  )
  const merged = base && ours && theirs && mergeLines({ base, ours, theirs }, input.encoding, budget)
  return merged && !breaksNotebook(input, input.ours, merged.bytes) ? merged.bytes : null
}
