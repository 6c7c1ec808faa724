import type { Node } from 'jsonc-parser'
import { foldLineEnds } from '../encoding'
import { enclose, keyOf, textAt, valueOf, type CellLayout } from './layout'

export interface CellContent {
  type: string
  source: string
  /** For a new cell. */
  id?: string
  keepsOutputs?: boolean
}

const CODE_KEYS = ['execution_count', 'outputs']
const TEXT_KEYS = ['attachments']

function stringText(value: string, { asciiOnly }: CellLayout): string {
  const json = JSON.stringify(value)
  if (!asciiOnly) return json
  return json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** A line that the cell has already keeps its spelling. */
function sourceText(text: string, old: Node | undefined, source: string, layout: CellLayout): string {
  const pieces = old?.children ?? (old ? [old] : [])
  const spellings = new Map(pieces.map((piece) => [foldLineEnds(String(piece.value)), textAt(text, piece)]))
  const spell = (value: string): string => spellings.get(value) ?? stringText(value, layout)
  if (!layout.sourceLines) return spell(source)
  return enclose('[]', (source.match(/[^\n]*\n|[^\n]+/g) ?? []).map(spell), layout.sourceLines)
}

/** Keeps the order of `present`, and puts each other key where the model cells have it, or else in Jupyter's order. */
function orderKeys(present: string[], wanted: string[], models: Node[]): string[] {
  const orders = models.map((cell) => (cell.children ?? []).map(keyOf))
  const guide = orders.find((order) => wanted.every((key) => order.includes(key))) ?? orders[0] ?? []
  const keys = (present.length > 0 ? present : guide).filter((key) => wanted.includes(key))
  for (const key of wanted.filter((key) => !keys.includes(key))) {
    const order = guide.includes(key) ? guide : wanted.toSorted()
    const above = order.slice(0, order.indexOf(key)).findLast((other) => keys.includes(other))
    keys.splice(above === undefined ? 0 : keys.indexOf(above) + 1, 0, key)
  }
  return keys
}

/** The JSON of a cell. Members of `old` that need not change are copied as they are. */
export function cellText(
  text: string,
  { type, source, id, keepsOutputs }: CellContent,
  { old, models, layout }: { old?: Node; models: Node[]; layout: CellLayout },
): string {
  const members = new Map((old?.children ?? []).map((member) => [keyOf(member), textAt(text, member)]))
  const present = [...members.keys()]
  const set = (key: string, json: string): void => void members.set(key, `"${key}"${layout.colon}${json}`)

  for (const key of type === 'code' ? TEXT_KEYS : CODE_KEYS) members.delete(key)
  set('cell_type', JSON.stringify(type))
  set('source', sourceText(text, valueOf(old, 'source'), source, layout))
  if (id !== undefined) set('id', JSON.stringify(id))
  if (!members.has('metadata')) set('metadata', '{}')
  if (type === 'code' && !keepsOutputs) {
    set('execution_count', 'null')
    set('outputs', '[]')
  }
  const ordered = orderKeys(present, [...members.keys()], models).flatMap((key) => members.get(key) ?? [])
  return enclose('{}', ordered, layout.members)
}
