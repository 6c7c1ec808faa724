import { isDeepStrictEqual } from 'node:util'
import type { CellDiff, DiffNote, FileDiff, Hunk } from '../../../shared/diff'
import { replaceCellSource } from '../notebook/edit'
import { isNotebookPath } from '../notebook/notebook'
import { ByteLines } from './byte-lines'
import { cutNotebook, joinNotebook, pairCells, type CellPair, type CutNotebook, type PlacedCell } from './cell-pairs'
import type { DiffInput } from './describe'
import type { Budget } from './edits'
import { withoutHunks } from './hunks'
import { compareLines } from './text-diff'

interface ChangedCell {
  pair: CellPair
  sources: [ByteLines, ByteLines]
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
  const changed = pairs
    .filter((pair) => !isDeepStrictEqual(contentOf(pair.before), contentOf(pair.after)))
    .map((pair) => compareCell(pair, { path: input.path, language }, budget))
  return changed.every((cell) => cell !== undefined) ? { before, after, pairs, changed } : undefined
}

const contentOf = (cell?: PlacedCell): unknown => cell && [cell.type, cell.source, cell.outputs]

/** A source rarely ends in a newline. Without one added here, appending a line would change the line above it too. */
const linesOfCell = (cell?: PlacedCell): ByteLines | null =>
  ByteLines.ofText(Buffer.from(cell ? `${cell.source}\n` : ''))

function compareCell(
  pair: CellPair,
  { path, language }: { path: string; language?: string },
  budget: Budget,
): ChangedCell | undefined {
  const { before, after } = pair
  const [cell, old, next] = [after ?? before, linesOfCell(before), linesOfCell(after)]
  if (!cell || !old || !next) return undefined
  const change = !before ? 'added' : !after ? 'deleted' : 'modified'
  const { diff: source, counts, notes } = compareLines(old, next, `${path} ${change} ${cell.id} ${cell.index}`, budget)
  if (!source) return undefined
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
  return { pair, sources: [old, next], diff, counts, notes: placed }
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
    const isShown = !isDeepStrictEqual(contentOf(old), contentOf(cell))
    return isShown && isDeepStrictEqual(metadataOf(old), metadataOf(cell)) ? [] : [cell.index + 1]
  })
  const messages = [
    (before.head !== after.head || before.tail !== after.tail) && "The notebook's own metadata or layout changes.",
    unshown.length > 0 && `Metadata, the execution count or the layout changes in cell ${unshown.join(', ')}.`,
  ]
  return messages.flatMap((message) => (message ? [{ kind: 'metadata', message }] : []))
}

/** A cell whose every hunk is rejected is as it was, outputs included. */
export function notebookWithoutHunks(input: DiffInput, comparison: NotebookComparison, rejected: Hunk[]): Buffer {
  const ids = new Set(rejected.map(({ id }) => id))
  const restored = new Set<CellPair>()
  let bytes = input.after?.bytes ?? Buffer.alloc(0)
  for (const { pair, sources, diff } of comparison.changed) {
    const dropped = diff.source.hunks.filter(({ id }) => ids.delete(id))
    if (dropped.length === 0) continue
    if (dropped.length === diff.source.hunks.length) restored.add(pair)
    else {
      const source = withoutHunks(...sources, dropped).toString()
      bytes = replaceCellSource(bytes, diff.cellId, source.replace(/\n$/, ''), input.encoding)
    }
  }
  const notebook = input.after ? cutNotebook(bytes, input.encoding) : comparison.before
  if (!notebook || ids.size > 0) throw new Error('The rejected hunks are not those of this notebook.')
  const cells = comparison.pairs.flatMap(
    (pair) => (restored.has(pair) ? pair.before : pair.after && notebook.cells[pair.after.index]) ?? [],
  )
  // The commas follow the old notebook when the new one has too few cells to show how it places them.
  const spacing = (notebook.cells.length > 1 ? notebook : comparison.before)?.spacing ?? notebook.spacing
  return joinNotebook({ ...notebook, spacing, cells })
}
