// A notebook under review, cell by cell. Its marks are worked out from the three notebooks each time.
import { replaceCellSource } from '../notebook/edit'
import { isNotebookPath } from '../notebook/notebook'
import { alignTexts } from './carry-lines'
import { cutNotebook, joinNotebook, pairCells, type CutNotebook, type PlacedCell } from './cell-pairs'
import { compareCell, isCellChanged, linesOfCell, type NotebookComparison } from './cells'
import type { Budget } from './edits'
import { chooseRegions, keptVersionOf, markText, takeRegionsOfHunks, type MarkedText } from './marked-text'
import type { AlignedTexts } from './regions'
import type { Side } from './sides'
import { versionsOf, type Versions } from './versions'

export interface MarkedCell {
  cells: Versions<PlacedCell | undefined>
  /** What the new side of the diff shows, under the id and the position that the cell was proposed with. */
  shown: PlacedCell | undefined
  text: MarkedText
  idPrefix: string
}

export interface MarkedNotebook {
  notebooks: Versions<CutNotebook | undefined>
  cells: MarkedCell[]
  encoding?: string
}

interface NotebookInput {
  path: string
  sides: Versions<Side | null>
  encoding?: string
  idPrefix: string
}

function matchCells({ base, proposed, kept }: MarkedNotebook['notebooks'], budget: Budget): MarkedCell['cells'][] {
  const pairs = pairCells(base?.cells ?? [], proposed?.cells ?? [], budget)
  const pairOf = new Map(pairs.flatMap((pair) => [pair.after ?? pair.before ?? []].flat().map((cell) => [cell, pair])))
  // A cell with no id is known by its content, so one that was rejected is matched as the cell that it stands for.
  const proposedContents = new Set(proposed?.cells.map(({ json }) => json))
  const standIns = new Map(pairs.map(({ before, after }) => [before?.json, after]))
  const keptCells = kept?.cells ?? []
  const matchable = keptCells.map((cell) =>
    proposedContents.has(cell.json) ? cell : (standIns.get(cell.json) ?? cell),
  )
  let position = 0
  return pairCells([...pairOf.keys()], matchable, budget).map(({ before, after }) => {
    const pair = before && pairOf.get(before)
    return { base: pair?.before, proposed: pair?.after, kept: after && keptCells[position++] }
  })
}

/** Undefined unless every version that exists is a valid notebook whose cells are text. */
export function markNotebook(
  { path, sides, encoding, idPrefix }: NotebookInput,
  budget: Budget,
): MarkedNotebook | undefined {
  if (!isNotebookPath(path)) return undefined
  const notebooks = versionsOf((version) => (sides[version] ? cutNotebook(sides[version].bytes, encoding) : undefined))
  if (Object.values(versionsOf((version) => sides[version] && !notebooks[version])).includes(true)) return undefined

  const marked: MarkedCell[] = []
  for (const cells of matchCells(notebooks, budget)) {
    const { base, proposed, kept } = versionsOf((version) => linesOfCell(cells[version]))
    if (!base || !proposed || !kept) return undefined
    const text = markText(alignTexts({ base, proposed, kept }, undefined, budget), budget)
    const cell = keptVersionOf(text.aligned) === 'base' ? cells.proposed : cells.kept
    const { id, index } = cells.proposed ?? cells.base ?? cells.kept ?? { id: '', index: 0 }
    marked.push({ cells, shown: cell && { ...cell, id, index }, text, idPrefix: `${idPrefix} ${marked.length}` })
  }
  return { notebooks, cells: marked, encoding }
}

export const cellNamed = ({ cells }: MarkedNotebook, id: string): MarkedCell | undefined =>
  cells.find(({ shown }) => shown?.id === id) ?? cells.find((cell) => cell.cells.base?.id === id)

export function compareMarked({ notebooks, cells }: MarkedNotebook, budget: Budget): NotebookComparison | undefined {
  const after = notebooks.kept ?? notebooks.proposed
  const language = (after ?? notebooks.base)?.language
  const pairs = cells.map((cell) => ({ before: cell.cells.base, after: cell.shown }))
  const changed = cells.flatMap(({ text, idPrefix }, position) => {
    const pair = pairs[position] ?? {}
    return text.edits.length > 0 || isCellChanged(pair) ? [compareCell(pair, text, { idPrefix, language }, budget)] : []
  })
  return changed.every((cell) => cell !== undefined) ? { before: notebooks.base, after, pairs, changed } : undefined
}

/** A cell whose every hunk is rejected is as it was, outputs included. The chosen hunks' ids are taken out of `ids`. */
export function chooseCellHunks(
  { notebooks, cells, encoding }: MarkedNotebook,
  ids: Set<string>,
  keep: boolean,
  budget: Budget,
): Buffer | 'base' | 'proposed' | undefined {
  const chosen: { cell: MarkedCell; aligned: AlignedTexts }[] = []
  for (const cell of cells) {
    const regions = takeRegionsOfHunks(cell.text, cell.idPrefix, ids)
    const aligned = chooseRegions(cell.text.aligned, regions, keep, budget)
    if (!aligned) return undefined
    chosen.push({ cell, aligned })
  }
  const versions = new Set(
    chosen.flatMap(({ aligned }) => (aligned.regions.length > 0 ? [keptVersionOf(aligned)] : [])),
  )
  const [only = versions.size === 0 ? 'proposed' : undefined] = versions
  if (only && versions.size <= 1) return only

  const frame = notebooks.proposed ?? notebooks.base
  const kept = chosen.flatMap(({ cell, aligned }) => {
    const version = keptVersionOf(aligned)
    const from = version ? cell.cells[version] : (cell.cells.proposed ?? cell.cells.kept ?? cell.cells.base)
    return from ? [{ from, source: version ? undefined : aligned.texts.kept.view().replace(/\n$/, '') }] : []
  })
  if (!frame) return undefined
  // The commas follow the old notebook when the new one has too few cells to show how it places them.
  const spacing = (frame.cells.length > 1 ? frame : notebooks.base)?.spacing ?? frame.spacing
  const joined = joinNotebook({ ...frame, spacing, cells: kept.map(({ from }) => from) })
  const placed = cutNotebook(joined, encoding)?.cells ?? []
  return kept.reduce(
    (bytes, { source }, position) =>
      source === undefined ? bytes : replaceCellSource(bytes, placed[position]?.id ?? '', source, encoding),
    joined,
  )
}
