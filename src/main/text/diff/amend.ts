import type { Amendment } from '../../../shared/review'
import { UserError } from '../../support/errors'
import { encodingOf, foldLineEnds, isBinary, textViewOf } from '../encoding'
import { replaceCellSource } from '../notebook/edit'
import { spliceView } from '../splice-view'
import { cutNotebook } from './cell-pairs'
import type { DiffInput, Side } from './describe'
import type { Budget } from './edits'
import { mergeBytes } from './merge'

export interface AmendInput extends DiffInput {
  after: Side
  amendment: Amendment
}

/** A refusal is a value, since an error loses its class on the way out of a worker. */
export type Amended = { bytes: Buffer; refusal?: undefined } | { bytes?: undefined; refusal: string }

/** The proposed bytes with the person's amendment. What they left alone keeps its bytes. */
export function applyAmendment(input: AmendInput, budget: Budget): Amended {
  try {
    return { bytes: amendedBytes(input, budget) }
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.message }
    throw error
  }
}

function amendedBytes({ path, before, after, encoding, amendment }: AmendInput, budget: Budget): Buffer {
  if (isBinary(after.bytes, encoding)) throw new UserError(`${path} is a binary file, so it has no text to edit.`)
  if (amendment.kind === 'keep-line-ends') {
    if (!before) throw new UserError(`${path} is new, so it has no line ends to keep.`)
    return spliceView(before.bytes, textViewOf(after.bytes, encoding), encodingOf(after.bytes, encoding).name)
  }

  /** What the person typed, with whatever has changed in the proposal since they began. */
  const onto = (present: string): string => {
    const bytesOf = (text: string): Buffer => Buffer.from(foldLineEnds(text))
    const [typed, theirs] = [bytesOf(amendment.text), bytesOf(present)]
    if (!amendment.text.isWellFormed()) throw new UserError('The text holds half of a character. Take that out.')
    const merged = mergeBytes({ base: bytesOf(amendment.base ?? present), ours: typed, theirs }, budget)
    if (merged) return merged.toString()
    throw new UserError('The proposal changed in the lines that you edited. Copy your text, and edit the new revision.')
  }

  if (amendment.cellId === undefined) return spliceView(after.bytes, onto(textViewOf(after.bytes, encoding)), encoding)
  const cell = cutNotebook(after.bytes, encoding)?.cells.find(({ id }) => id === amendment.cellId)
  if (!cell) throw new UserError(`${path} has no cell ${amendment.cellId}.`)
  // A card shows a cell with one newline added.
  const source = onto(`${cell.source}\n`).replace(/\n$/, '')
  return source === cell.source ? after.bytes : replaceCellSource(after.bytes, cell.id, source, encoding)
}
