import { randomBytes } from 'node:crypto'
import { parseTree, type Node } from 'jsonc-parser'
import { UserError } from '../../support/errors'
import type { EditFault } from '../edit/apply-edits'
import { foldLineEnds, isInvalidUtf8, unfitCharacter } from '../encoding'
import { sourceOf, spliceSource } from '../source'
import { cellText, type CellContent } from './cell-text'
import { enclose, endOf, layoutOf, nested, spacingOf, valueOf } from './layout'
import { indexOfCell, parseNotebook, type Notebook } from './notebook'

export interface CellJob {
  bytes: Buffer
  encoding?: string
  mode: 'replace' | 'insert' | 'delete'
  cellId?: string
  source: string
  type?: 'code' | 'markdown'
}

export type CellFault =
  | { kind: 'not-a-notebook' }
  | { kind: 'no-such-cell'; ids: string[] }
  | { kind: 'needs-cell-id' }
  | { kind: 'needs-cell-type' }
  | Extract<EditFault, { kind: 'needs-encoding' | 'cannot-hold' | 'wrong-encoding' }>

/** `index` and `id` are those of the cell that was touched. */
export interface CellEdit {
  action: 'replace' | 'insert' | 'append' | 'delete'
  index: number
  id: string
}

export type CellOutcome = (CellEdit & { fault?: undefined; bytes: Buffer }) | { fault: CellFault }

/** String offsets. */
interface JsonEdit {
  start: number
  end: number
  json: string
}

function chooseCell(notebook: Notebook, { mode, cellId, type }: CellJob): CellEdit | CellFault {
  const { cells, hasIds } = notebook
  const added = (action: 'insert' | 'append', index: number): CellEdit => ({
    action,
    index,
    id: hasIds ? randomBytes(4).toString('hex') : `cell-${index}`,
  })
  if (mode === 'insert' && !type) return { kind: 'needs-cell-type' }
  if (cellId === undefined) return mode === 'insert' ? added('insert', 0) : { kind: 'needs-cell-id' }
  const index = indexOfCell(notebook, cellId) ?? -1
  if (mode === 'replace' && index === cells.length) return added('append', index)
  const cell = cells[index]
  if (!cell) return { kind: 'no-such-cell', ids: cells.map(({ id }) => id) }
  return mode === 'insert' ? added('insert', index + 1) : { action: mode, index, id: cell.id }
}

function removal(list: Node, index: number): JsonEdit {
  const [above, cell, below] = [-1, 0, 1].map((step) => list.children?.[index + step])
  if (cell && below) return { start: cell.offset, end: below.offset, json: '' }
  if (cell && above) return { start: endOf(above), end: endOf(cell), json: '' }
  return { start: list.offset, end: endOf(list), json: '[]' }
}

function jsonEditOf(text: string, { action, index }: CellEdit, content: CellContent): JsonEdit {
  const root = parseTree(text)
  const list = valueOf(root, 'cells')
  const rootSpacing = spacingOf(text, root)
  if (!root || !list || !rootSpacing) throw new Error('A notebook that parsed has no list of cells.')
  if (action === 'delete') return removal(list, index)

  const cells = list.children ?? []
  const old = action === 'replace' ? cells[index] : undefined
  const distance = (cell: number): number => Math.abs(cell - (old ? index : index - 0.6))
  const models = [...cells.entries()].sort(([a], [b]) => distance(a) - distance(b)).map(([, cell]) => cell)
  const spacing = spacingOf(text, list, rootSpacing.between) ?? nested(rootSpacing)
  const json = cellText(text, content, { old, models, layout: layoutOf(text, models, root, spacing) })

  const [above, below] = [cells[index - 1], cells[index]]
  if (old) return { start: old.offset, end: endOf(old), json }
  if (above) return { start: endOf(above), end: endOf(above), json: spacing.between + json }
  if (below) return { start: below.offset, end: below.offset, json: json + spacing.between }
  return { start: list.offset, end: endOf(list), json: enclose('[]', [json], spacing) }
}

/** Changes the bytes of one cell, and no others. */
export function editCell(job: CellJob, { keepsOutputs = false } = {}): CellOutcome {
  if (isInvalidUtf8(job.bytes, job.encoding)) return { fault: { kind: 'needs-encoding' } }
  const source = sourceOf(job.bytes, job.encoding)
  const text = source.utf8.toString()
  const notebook = parseNotebook(text)
  if (!notebook) return { fault: { kind: 'not-a-notebook' } }
  const edit = chooseCell(notebook, job)
  if ('kind' in edit) return { fault: edit }

  const replaced = edit.action === 'replace' ? notebook.cells[edit.index] : undefined
  const { start, end, json } = jsonEditOf(text, edit, {
    type: job.type ?? replaced?.type ?? 'code',
    source: foldLineEnds(job.source),
    id: !replaced && notebook.hasIds ? edit.id : undefined,
    keepsOutputs,
  })
  const encoding = source.encoding.name
  const character = unfitCharacter(json, encoding)
  if (character !== undefined) return { fault: { kind: 'cannot-hold', encoding, character } }
  const inBytes = (offset: number): number => Buffer.byteLength(text.slice(0, offset))
  const result = spliceSource(source, [{ start: inBytes(start), end: inBytes(end), bytes: Buffer.from(json) }])
  return result ? { ...edit, bytes: result.bytes } : { fault: { kind: 'wrong-encoding', encoding } }
}

/** Sets one cell's source, and leaves its outputs as they are. Throws UserError where that cannot be done. */
export function replaceCellSource(bytes: Buffer, cellId: string, source: string, encoding?: string): Buffer {
  const outcome = editCell({ bytes, encoding, mode: 'replace', cellId, source }, { keepsOutputs: true })
  if (outcome.fault?.kind === 'cannot-hold') {
    throw new UserError(`This notebook cannot hold ${JSON.stringify(outcome.fault.character)}. Take that out.`)
  }
  if (outcome.fault || outcome.action !== 'replace') {
    throw new UserError(`The cell ${cellId} cannot be changed: this is not a valid notebook with such a cell.`)
  }
  return outcome.bytes
}
