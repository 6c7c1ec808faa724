import type { Item, ToolItem } from '../../shared/conversation'
import { counted } from '../text/words'
import { firstLine } from '../agent/text'
import { withBlocksClosed } from './open-blocks'

/** Inline code that no backtick in the text can end. */
function code(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length))
  const fence = '`'.repeat(longestRun + 1)
  return longestRun > 0 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`
}

function callLine({ name, summary: { subject }, status, parentId }: ToolItem): string {
  const about = subject ? ` ${code(firstLine(subject, 200))}` : ''
  return `${parentId ? '  ' : ''}- **${name}**${about}${status === 'error' ? ' (did not succeed)' : ''}`
}

const quote = (text: string): string => text.replace(/^/gm, '> ')

function paragraphOf(item: Item): string | undefined {
  if (item.kind === 'tool') return callLine(item)
  if (item.parentId) return undefined
  switch (item.kind) {
    case 'user':
      return ['## You', withBlocksClosed(item.text), ...item.images.map(() => '_(image)_')].filter(Boolean).join('\n\n')
    case 'reply':
      return withBlocksClosed(item.text)
    case 'plan':
      return item.steps.map(({ text, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${text}`).join('\n')
    case 'notice': {
      const { author, label, fileCount } = item.entry
      // A command line can spell out what it wrote to a denied file.
      const cause = author === 'terminal' ? '.' : `: ${code(firstLine(label, 200))}`
      return quote(`${counted(fileCount, 'file')} changed (${author})${cause}`)
    }
    case 'compaction':
      return quote('The conversation was compacted here.')
    case 'status':
      return quote(item.text)
    default:
      return undefined
  }
}

/** Calls are named without their contents or results, since a command's output could hold a denied file. */
export function exportMarkdown(title: string, items: Item[], agent = 'Stet'): { fileName: string; markdown: string } {
  let markdown = `# ${title}`
  let previous: Item['kind'] | undefined
  for (const item of items) {
    const paragraph = paragraphOf(item)
    if (paragraph === undefined) continue
    if (previous === 'user' && item.kind !== 'user') markdown += `\n\n## ${agent}`
    markdown += `${previous === 'tool' && item.kind === 'tool' ? '\n' : '\n\n'}${paragraph}`
    previous = item.kind
  }
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['conversation']
  return { fileName: `stet-${[...words.join('-')].slice(0, 50).join('')}.md`, markdown: `${markdown}\n` }
}
