import { isDeepStrictEqual } from 'node:util'
import type { CellDiff, DiffNote, FileDiff } from '../../../shared/diff'
import { isNotebookPath } from '../notebook/notebook'
import { ByteLines } from './byte-lines'
import { cutNotebook, pairCells, type CellPair, type CutNotebook, type PlacedCell } from './cell-pairs'
import { editsBetween, type Budget } from './edits'
import type { DiffInput } from './sides'
import { compareLines, type EditedText } from './text-diff'

interface ChangedCell {
  diff: CellDiff
  counts: FileDiff['counts']
  notes: DiffNote[]
}

export interface NotebookComparison {
  before?: CutNotebook
  after?: CutNotebook
  pairs: CellPair[]
  changed: ChangedCell[]
}

/** Undefined unless every side that exists is a valid notebook whose changed cells can be drawn. */
export function compareNotebooks(input: DiffInput, budget: Budget): NotebookComparison | undefined {
  if (!isNotebookPath(input.path)) return undefined
  const [before, after] = [input.before, input.after].map((side) =>
    side ? cutNotebook(side.bytes, input.encoding) : undefined,
  )
  if ((input.before && !before) || (input.after && !after)) return undefined
  const pairs = pairCells(before?.cells ?? [], after?.cells ?? [], budget)
  const language = (after ?? before)?.language
  const changed = pairs.filter(isCellChanged).map((pair, position) => {
    const [old, next] = [linesOfCell(pair.before), linesOfCell(pair.after)]
    const text = old && next && { before: old, after: next, edits: editsBetween(old, next, budget) }
    return text ? compareCell(pair, text, { idPrefix: `${input.path} ${position}`, language }, budget) : undefined
  })
  return changed.every((cell) => cell !== undefined) ? { before, after, pairs, changed } : undefined
}

const contentOf = (cell?: PlacedCell): unknown => cell && [cell.type, cell.source, cell.outputs]

export const isCellChanged = ({ before, after }: CellPair): boolean =>
  !isDeepStrictEqual(contentOf(before), contentOf(after))

/** A source rarely ends in a newline. Without one added here, appending a line would change the line above it too. */
export const linesOfCell = (cell?: PlacedCell): ByteLines | null =>
  ByteLines.ofText(Buffer.from(cell ? `${cell.source}\n` : ''))

export function compareCell(
  { before, after }: CellPair,
  text: EditedText,
  { idPrefix, language }: { idPrefix: string; language?: string },
  budget: Budget,
): ChangedCell | undefined {
  const cell = after ?? before
  const change = !before ? 'added' : !after ? 'deleted' : 'modified'
  const { diff: source, counts, notes } = compareLines(text, idPrefix, budget)
  if (!cell || !source) return undefined
  const keepsOutputs = !after || isDeepStrictEqual(before?.outputs ?? [], after.outputs)
  const diff: CellDiff = {
    cellId: cell.id,
    index: cell.index,
    change,
    cellType: cell.type,
    ...(before && before.type !== cell.type && { previousCellType: before.type }),
    language: cell.type === 'code' ? language : cell.type,
    outputs: keepsOutputs ? 'same' : cell.outputs.length === 0 ? 'cleared' : 'changed',
    source,
  }
  const placed = notes.map(({ kind, message, line }) => ({
    kind,
    message: `Cell ${cell.index + 1}, line ${line ?? 1}: ${message}`,
  }))
  return { diff, counts, notes: placed }
}

export function describeNotebook(comparison: NotebookComparison): Pick<FileDiff, 'body' | 'counts' | 'notes'> {
  const { changed } = comparison
  const total = (side: 'added' | 'removed'): number => changed.reduce((sum, { counts }) => sum + counts[side], 0)
  return {
    body: { kind: 'notebook', cells: changed.map(({ diff }) => diff) },
    counts: { added: total('added'), removed: total('removed') },
    notes: [...metadataNotes(comparison), ...changed.flatMap(({ notes }) => notes)],
  }
}

function metadataNotes({ before, after, pairs }: NotebookComparison): DiffNote[] {
  if (!before || !after) return []
  const metadataOf = ({ json }: PlacedCell): unknown => (JSON.parse(json) as { metadata?: unknown }).metadata
  const unshown = pairs.flatMap(({ before: old, after: cell }) => {
    if (!old || !cell || old.json === cell.json) return []
    const isShown = isCellChanged({ before: old, after: cell })
    return isShown && isDeepStrictEqual(metadataOf(old), metadataOf(cell)) ? [] : [cell.index + 1]
  })
  const messages = [
    (before.head !== after.head || before.tail !== after.tail) && "The notebook's own metadata or layout changes.",
    unshown.length > 0 && `Metadata, the execution count or the layout changes in cell ${unshown.join(', ')}.`,
  ]
  return messages.flatMap((message) => (message ? [{ kind: 'metadata', message }] : []))
}
