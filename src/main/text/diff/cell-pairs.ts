import { parseTree } from 'jsonc-parser'
import { encode, encodingOf, textOf, type Encoding } from '../encoding'
import { endOf, spacingOf, textAt, valueOf, type Spacing } from '../notebook/layout'
import { parseNotebook, type Cell } from '../notebook/notebook'
import { editsOfKeys, type Budget } from './edits'

export interface PlacedCell extends Cell {
  index: number
  json: string
  /** The comma and the white space between it and the cell above. */
  gap?: string
}

/** A notebook cut around its cells, so that it can be put together again byte for byte. */
export interface CutNotebook {
  language?: string
  encoding: Encoding
  /** What stands before and after the list of cells, its brackets left out. */
  head: string
  tail: string
  spacing?: Spacing
  cells: PlacedCell[]
}

/** At least one side is set. */
export interface CellPair {
  before?: PlacedCell
  after?: PlacedCell
}

/** Undefined when the bytes are not a valid notebook. */
export function cutNotebook(bytes: Buffer, named?: string): CutNotebook | undefined {
  const [text, encoding] = [textOf(bytes, named), encodingOf(bytes, named)]
  const notebook = parseNotebook(text)
  const root = notebook && parseTree(text)
  const list = valueOf(root, 'cells')
  if (!notebook || !list || !encode(text, encoding.name).equals(bytes.subarray(encoding.bom.length))) return undefined
  const cells = notebook.cells.flatMap((cell, index) => {
    const [above, node] = [list.children?.[index - 1], list.children?.[index]]
    return node
      ? [{ ...cell, index, json: textAt(text, node), gap: above && text.slice(endOf(above), node.offset) }]
      : []
  })
  const [head, tail] = [text.slice(0, list.offset), text.slice(endOf(list))]
  const spacing = spacingOf(text, list, spacingOf(text, root)?.between)
  return { language: notebook.language, encoding, head, tail, spacing, cells }
}

export function joinNotebook({ encoding, head, tail, spacing, cells }: CutNotebook): Buffer {
  const { open = '', between = ',', close = '' } = (cells.length > 0 && spacing) || {}
  const items = cells.map(({ json, gap = between }, index) => (index === 0 ? json : gap + json))
  return Buffer.concat([encoding.bom, encode(`${head}[${open}${items.join('')}${close}]${tail}`, encoding.name)])
}

const hasOwnId = ({ id, index }: PlacedCell): boolean => id !== `cell-${index}`

/** Every cell of both sides, in order. Cells are matched by id or, without one, by content and then by place. */
export function pairCells(before: PlacedCell[], after: PlacedCell[], budget: Budget): CellPair[] {
  const keyOf = (cell: PlacedCell): string => (hasOwnId(cell) ? cell.id : cell.json)
  const end = { oldFrom: before.length, oldTo: before.length, newFrom: after.length, newTo: after.length }
  const pairs: CellPair[] = []
  let [oldAt, newAt] = [0, 0]
  for (const edit of [...editsOfKeys(before.map(keyOf), after.map(keyOf), budget), end]) {
    while (oldAt < edit.oldFrom) pairs.push({ before: before[oldAt++], after: after[newAt++] })
    const [removed, added] = [before.slice(oldAt, edit.oldTo), after.slice(newAt, edit.newTo)]
    const paired = removed.some(hasOwnId) && added.some(hasOwnId) ? 0 : Math.min(removed.length, added.length)
    pairs.push(
      ...removed.map((cell, index) => ({ before: cell, after: index < paired ? added[index] : undefined })),
      ...added.slice(paired).map((cell) => ({ after: cell })),
    )
    oldAt = edit.oldTo
    newAt = edit.newTo
  }
  return pairs
}
