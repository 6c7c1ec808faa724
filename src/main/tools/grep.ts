import { z } from 'zod'
import { counted } from '../text/words'
import { findHits, matchingLines } from './search/find-text'
import { capped, globMatcher, openScope } from './search/scope'
import { searchedIn } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const DEFAULT_ROWS = 200
const MAX_ROWS = 1000
const MAX_CHARACTERS = 100_000
const ADVICE = 'Narrow the search, or raise head_limit.'

const input = z.object({
  pattern: z
    .string()
    .min(1)
    .max(10_000)
    .refine((pattern) => !pattern.includes('\0'), 'write a NUL as \\x00')
    .describe("A regular expression in ripgrep's syntax."),
  path: z.string().optional().describe('A file or folder to search. The project root unless given.'),
  glob: z.string().max(1000).optional().describe('Search only files that match it, such as "*.{ts,tsx}".'),
  output_mode: z
    .enum(['content', 'files_with_matches', 'count'])
    .optional()
    .describe('files_with_matches unless given.'),
  '-i': z.boolean().optional().describe('Ignore case.'),
  '-C': z.number().int().min(0).max(MAX_ROWS).optional().describe('Lines to show around each match, in content mode.'),
  multiline: z.boolean().optional().describe('Let a match span lines, and "." match a line end.'),
  head_limit: z
    .number()
    .int()
    .min(0)
    .optional()
    .describe(`The most rows to give: ${DEFAULT_ROWS} unless given, at most ${MAX_ROWS}.`),
})

async function grep(start: AllowedPath, sent: z.infer<typeof input>, context: ToolContext): Promise<ToolResult> {
  const { name, isFolder } = await openScope(start, context)
  const wanted = sent.glob && isFolder ? await globMatcher(sent.glob, name) : () => true
  const query = { pattern: sent.pattern, ignoreCase: sent['-i'], multiline: sent.multiline }
  const hits = await findHits(query, name, wanted, context)
  if (hits.length === 0) return { content: 'No matches.' }

  const limit = Math.min(sent.head_limit === 0 ? MAX_ROWS : (sent.head_limit ?? DEFAULT_ROWS), MAX_ROWS)
  if (sent.output_mode !== 'content') {
    const rows = hits.map((hit) => (sent.output_mode === 'count' ? `${hit.name}:${hit.count}` : hit.name))
    return { content: capped(rows, limit, ADVICE) }
  }

  const rows = await matchingLines(query, hits, { start: name, around: sent['-C'] ?? 0, limit: limit + 1 }, context)
  let size = 0
  const shown = rows.slice(0, limit).filter((row) => (size += row.length) <= MAX_CHARACTERS)
  const lines = hits.reduce((sum, { count }) => sum + count, 0)
  const footer = `\n\n[Showing the first ${shown.length} rows, of ${counted(lines, 'matching line')} in ${counted(hits.length, 'file')}. ${ADVICE}]`
  return { content: shown.join('\n') + (shown.length < rows.length ? footer : '') }
}

export const grepTool: Tool<z.infer<typeof input>, 'start'> = {
  name: 'Grep',
  kind: 'read',
  input,
  description: `Searches the text of files with ripgrep. Prefer it to running grep or rg.

- Escape ( ) [ ] { } . + * ? to find them literally. There is no look-around.
- It lists the files that match. With output_mode "content" it gives the lines, as path:line:text, and with "count" how many match in each file.
- Binary files are left out, and so are ignored files and node_modules unless path is inside them.
- Seeing a line here does not count as reading its file: Read before you edit.`,
  summarise: ({ pattern, path, glob }, root) => ({
    verb: 'Search',
    code: pattern,
    aside: searchedIn(root, path, glob),
    subject: pattern ?? path,
    isLookup: true,
  }),
  needs: ({ path }) => ({ reads: { start: path } }),
  run: (sent, context, { start }) => grep(start, sent, context),
}
