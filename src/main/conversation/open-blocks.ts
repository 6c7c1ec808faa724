import { fromMarkdown } from 'mdast-util-from-markdown'

/** The blocks that go on past a blank line, each with what ends it. */
const BLOCK_ENDS: [block: RegExp, end: string][] = [
  [/^(`{3,}|~{3,})[^]*/, '$1'],
  [/^<(script|pre|style|textarea)\b[^]*/i, '</$1>'],
  [/^<!--[^]*/, '-->'],
  [/^<\?[^]*/, '?>'],
  [/^<!\[CDATA\[[^]*/, ']]>'],
  [/^<![^]*/, '>'],
]

/** Ends a code fence or raw HTML that the Markdown leaves open, and that would take in all that follows it. */
export function withBlocksClosed(markdown: string): string {
  const last = fromMarkdown(`${markdown}\n\nnext`).children.at(-1)
  if (!last || last.type === 'paragraph') return markdown
  const block = markdown.slice(last.position?.start.offset).trimStart()
  const found = BLOCK_ENDS.find(([start]) => start.test(block))
  return found ? `${markdown.replace(/\n?$/, '\n')}${block.replace(...found)}` : markdown
}
