import Turndown from 'turndown'
import { serveThread } from '../../support/threads'

/** As much of an element as is used here, where the types of the DOM are not known. */
interface Element {
  nodeName: string
  textContent: string | null
  getAttribute(name: string): string | null
}

const UNSEEN = /^(script|style|title|noscript|template|svg|iframe)$/i

function toMarkdown(html: string, base: string): string {
  const turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-' })
  const rule = (names: RegExp, replacement: (content: string, node: Element) => string): void =>
    void turndown.addRule(names.source, { filter: (node: Element) => names.test(node.nodeName), replacement })
  function link(text: string, address: string | null): string {
    const url = address && !address.startsWith('#') && URL.canParse(address, base) && new URL(address, base)
    return text && url && url.protocol.startsWith('http') ? `[${text}](${url.href})` : text
  }

  rule(UNSEEN, () => '')
  rule(/^A$/, (content, node) => link(content.trim(), node.getAttribute('href')))
  rule(/^IMG$/, (_, node) => link(node.getAttribute('alt') ?? '', node.getAttribute('src')))
  rule(/^PRE$/, (_, { textContent }) => `\n\n\`\`\`\`\n${textContent?.trimEnd()}\n\`\`\`\`\n\n`)
  rule(/^T[DH]$/, (content) => `| ${content.trim().replace(/\s*\n\s*/g, ' ')} `)
  rule(/^TR$/, (content) => `\n${content}|\n`)
  return turndown.turndown(html)
}

const jobs = { toMarkdown }
export type HtmlJobs = typeof jobs
serveThread(jobs)
