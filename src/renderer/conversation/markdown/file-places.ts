// `path:line` in a reply.

export interface FilePlace {
  path: string
  line: number
  lastLine: number
}

/** `:12`, `:12:5` and `:12-20`, or `#L12` and `#L12-L20`. */
const LINES = String.raw`(?::|#L)([1-9]\d{0,6})(?::\d+)?(?:[-–]L?([1-9]\d{0,6}))?`
const WHOLE = new RegExp(String.raw`^((?:[A-Za-z]:[\\/])?[^:#\n]+)${LINES}$`)
const IN_PROSE = new RegExp(
  String.raw`(?<![\p{L}\p{M}\p{N}_.@~+/\\:-])(?:[A-Za-z]:\\)?[\p{L}\p{M}\p{N}_.@~+/\\-]+${LINES}(?!\w)`,
  'gu',
)
const FILE_NAME = /\.[a-zA-Z]\w*$|[\\/]\p{L}[^\\/]*$|^[A-Z]\w*file$/u
const HOST = /^[^\\/]*\.(com|org|net|io|dev|local|internal)$/i

export function placeNamed(text: string): FilePlace | undefined {
  const [, path = '', first, last = first] = WHOLE.exec(text) ?? []
  if (!FILE_NAME.test(path) || HOST.test(path)) return undefined
  return { path, line: Number(first), lastLine: Math.max(Number(first), Number(last)) }
}

/** A link's address has its odd characters in percent notation. */
export function placeLinked(href: string): FilePlace | undefined {
  return placeNamed(href.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`a=${escaped}`).get('a') ?? ''))
}

interface MarkdownNode {
  type: string
  value?: string
  url?: string
  children?: MarkdownNode[]
}

const linkTo = (node: MarkdownNode): MarkdownNode => ({ type: 'link', url: node.value, children: [node] })

function withLinks(node: MarkdownNode): MarkdownNode[] {
  const { type, value = '', children } = node
  if (type === 'inlineCode') return [placeNamed(value) ? linkTo(node) : node]
  if (type !== 'text')
    return [children && !type.startsWith('link') ? { ...node, children: children.flatMap(withLinks) } : node]
  const parts: MarkdownNode[] = []
  let done = 0
  for (const { 0: found, index } of value.matchAll(IN_PROSE)) {
    if (!placeNamed(found)) continue
    parts.push({ type, value: value.slice(done, index) }, linkTo({ type, value: found }))
    done = index + found.length
  }
  return [...parts, { type, value: value.slice(done) }]
}

/** A remark plugin that makes a link of each. */
export const linkFilePlaces =
  () =>
  (tree: MarkdownNode): void => {
    tree.children = tree.children?.flatMap(withLinks)
  }
