// What changes the three versions of a file under review. Each export is a job of the differ.
import { UserError } from '../../support/errors'
import { encodingOf, foldLineEnds, isBinary, textViewOf } from '../encoding'
import { replaceCellSource } from '../notebook/edit'
import { isNotebookPath } from '../notebook/notebook'
import { spliceView } from '../splice-view'
import { carryLines } from './carry-lines'
import type { Budget } from './edits'
import { alignedOf, markedOf, type KeptInput } from './kept-file'
import { cellNamed, chooseCellHunks, markNotebook } from './marked-cells'
import { chooseRegions, keptVersionOf, takeRegionsOfHunks } from './marked-text'
import { breaksNotebook, mergeBytes } from './merge'
import type { AlignedTexts, Region } from './regions'
import { linesIn } from './sides'

/** A version's name says that the kept file is that one, which may be no file at all. */
export interface KeptContent {
  kept: Buffer | 'base' | 'proposed'
  regions?: Region[]
}

/** A refusal is a value, since an error loses its class on the way out of a worker. */
export type Refusable<Value> = (Value & { refusal?: undefined }) | { refusal: string }

function refusable<Value extends object>(work: () => Value): Refusable<Value> {
  try {
    return work()
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.message }
    throw error
  }
}

/** A notebook is changed by cell, so regions of its lines would go out of date. */
const regionsToStore = (path: string, aligned: AlignedTexts | undefined): Region[] | undefined =>
  isNotebookPath(path) ? undefined : aligned?.regions

function keptContentOf(path: string, aligned: AlignedTexts | undefined): KeptContent {
  if (!aligned)
    throw new UserError('These lines cannot be chosen apart from those next to them. Edit the text instead.')
  return { kept: keptVersionOf(aligned) ?? aligned.texts.kept.bytes, regions: regionsToStore(path, aligned) }
}

export const chooseHunks = (
  { hunks, keep, ...input }: KeptInput & { hunks: string[]; keep: boolean },
  budget: Budget,
): Refusable<KeptContent> =>
  refusable(() => {
    const unknown = new Set(hunks)
    const notebook = markNotebook(input, budget)
    const text = notebook ? undefined : markedOf(input, budget)
    const kept = notebook && chooseCellHunks(notebook, unknown, keep, budget)
    const regions = text ? takeRegionsOfHunks(text, input.idPrefix, unknown) : []
    if (unknown.size > 0) throw new UserError('That hunk is not part of this change any more, so nothing was done.')
    return kept ? { kept } : keptContentOf(input.path, text && chooseRegions(text.aligned, regions, keep, budget))
  })

/** The base or the proposed text becomes `next`. Null when the lines cannot be carried. */
export function carryKept(
  { moved, next, ...input }: KeptInput & { moved: 'base' | 'proposed'; next: Buffer },
  budget: Budget,
): (KeptContent & { proposed: Buffer; isUnsure: boolean }) | null {
  const [before, text] = [alignedOf(input, budget), linesIn(next, input.encoding)]
  const carried = before && text && carryLines(before, moved, text, budget)
  if (!before || !carried) return null
  const { aligned, isUnsure } = carried
  const breaks = (version: 'proposed' | 'kept'): boolean =>
    version !== moved && breaksNotebook(input, before.texts[version].bytes, aligned.texts[version].bytes)
  if (breaks('proposed') || breaks('kept')) return null
  return { ...keptContentOf(input.path, aligned), proposed: aligned.texts.proposed.bytes, isUnsure }
}

interface Rewording {
  cellId?: string
  text: string
  base?: string
}

/** What the person typed, with whatever has changed in the kept text since they began. */
function typedOnto(present: string, { text, base = present }: Rewording, budget: Budget): string {
  const bytesOf = (whole: string): Buffer => Buffer.from(foldLineEnds(whole))
  if (!text.isWellFormed()) throw new UserError('The text holds half of a character. Take that out.')
  const merged = mergeBytes({ base: bytesOf(base), ours: bytesOf(text), theirs: bytesOf(present) }, budget)
  if (merged) return merged.toString()
  throw new UserError('The proposal changed in the lines that you edited. Copy your text, and edit the new revision.')
}

function rewordedCell(input: KeptInput, kept: Buffer, rewording: Rewording, budget: Budget): Buffer {
  const notebook = markNotebook(input, budget)
  const cell = notebook && cellNamed(notebook, rewording.cellId ?? '')?.cells.kept
  if (!cell) throw new UserError(`${input.path} has no cell ${rewording.cellId} among those that are kept.`)
  // A card shows a cell with one newline added.
  const source = typedOnto(`${cell.source}\n`, rewording, budget).replace(/\n$/, '')
  return source === cell.source ? kept : replaceCellSource(kept, cell.id, source, input.encoding)
}

/** What the person left alone keeps its bytes. */
export const reword = (
  { rewording, ...input }: KeptInput & { rewording: Rewording },
  budget: Budget,
): Refusable<KeptContent> =>
  refusable(() => {
    const { path, sides, encoding } = input
    const aligned = alignedOf(input, budget)
    if (!sides.kept || !sides.proposed)
      throw new UserError(`No file is to be written at ${path}, so it has no text to edit.`)
    if (!aligned) throw new UserError(`${path} is a binary file, so it has no text to edit.`)
    const { bytes } = sides.kept
    const kept =
      rewording.cellId === undefined
        ? spliceView(bytes, typedOnto(textViewOf(bytes, encoding), rewording, budget), encoding)
        : rewordedCell(input, bytes, rewording, budget)
    const text = linesIn(kept, encoding)
    if (!text) throw new UserError(`That would make ${path} a binary file. Take out the NUL character.`)
    return { kept, regions: regionsToStore(path, carryLines(aligned, 'kept', text, budget)?.aligned) }
  })

/** The text of `after`, with the line ends that `before` has. */
export const withOldLineEnds = ({
  before,
  after,
  encoding,
}: Record<'before' | 'after', Buffer> & { encoding?: string }): Refusable<{ bytes: Buffer }> =>
  refusable(() => {
    if (isBinary(before, encoding) || isBinary(after, encoding)) throw new UserError('A binary file has no line ends.')
    return { bytes: spliceView(before, textViewOf(after, encoding), encodingOf(after, encoding).name) }
  })
