import type { Hunk } from '../../../shared/diff'
import { compareNotebooks, notebookWithoutHunks } from './cells'
import { linesOf, type DiffInput } from './describe'
import type { Budget } from './edits'
import { withoutHunks } from './hunks'

export interface SubsetInput extends DiffInput {
  /** Some of the hunks that this change was described with, in their order. */
  rejected: Hunk[]
}

export function applySubset(input: SubsetInput, budget: Budget): Buffer {
  // Cells are found again by their hunks' ids, so a diff made coarser for lack of time would not do.
  const notebooks = compareNotebooks(input, { ...budget, deadline: Infinity })
  if (notebooks) return notebookWithoutHunks(input, notebooks, input.rejected)
  const sides = linesOf(input.before?.bytes, input.after?.bytes, input.encoding)
  if (!sides) throw new Error('A binary file has no hunks.')
  return withoutHunks(...sides, input.rejected)
}
