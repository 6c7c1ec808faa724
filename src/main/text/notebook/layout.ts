// Reads how a notebook's JSON is laid out, so that what is written looks like what is there.
import type { Node } from 'jsonc-parser'

/** The white space inside a pair of brackets. `between` holds the comma. */
export interface Spacing {
  open: string
  between: string
  close: string
}

export interface CellLayout {
  members: Spacing
  colon: string
  /** Unset where `source` is one string. */
  sourceLines?: Spacing
  /** Every character outside ASCII is written as an escape. */
  asciiOnly: boolean
}

export const endOf = (node: Node): number => node.offset + node.length
export const textAt = (text: string, node: Node): string => text.slice(node.offset, endOf(node))
export const keyOf = (member: Node): string => String(member.children?.[0]?.value)

/** Of a repeated key the last counts, as in JSON.parse. */
export const valueOf = (object: Node | undefined, key: string): Node | undefined =>
  object?.children?.findLast((member) => keyOf(member) === key)?.children?.[1]

/** Undefined for empty brackets. With one item, `comma` stands between items that share a line. */
export function spacingOf(text: string, node: Node | undefined, comma = ', '): Spacing | undefined {
  const [first, second] = node?.children ?? []
  if (!node || !first) return undefined
  const open = text.slice(node.offset + 1, first.offset)
  const guessed = open === '' ? comma : `,${open}`
  return {
    open,
    between: second ? text.slice(endOf(first), second.offset) : guessed,
    close: text.slice(endOf(node.children?.at(-1) ?? first), endOf(node) - 1),
  }
}

/** The spacing of brackets one level further in. */
export function nested({ open, between, close }: Spacing): Spacing {
  if (!/[\r\n]/.test(open)) return { open: '', between, close: '' }
  const deeper = open + open.slice(close.length)
  return { open: deeper, between: `,${deeper}`, close: open }
}

export const enclose = ([left, right]: '[]' | '{}', items: string[], { open, between, close }: Spacing): string =>
  items.length === 0 ? `${left}${right}` : `${left}${open}${items.join(between)}${close}${right}`

/** `models` are cells, nearest first. With none, the layout is Jupyter's at the indentation of `outer`. */
export function layoutOf(text: string, models: Node[], root: Node, outer: Spacing): CellLayout {
  const [key, value] = (models[0] ?? root).children?.[0]?.children ?? []
  const members = spacingOf(text, models[0]) ?? nested(outer)
  const sources = models.flatMap((cell) => valueOf(cell, 'source') ?? [])
  const filled = sources.find((source) => source.length > 2) ?? sources[0]
  const lines = spacingOf(text, filled, members.between.includes(' ') ? ', ' : ',') ?? nested(members)
  return {
    members,
    colon: key && value ? text.slice(endOf(key), value.offset) : ': ',
    sourceLines: filled?.type === 'string' ? undefined : lines,
    asciiOnly: Buffer.byteLength(text) === text.length && /(?<!\\)\\u(?!00[0-7])/.test(text),
  }
}
