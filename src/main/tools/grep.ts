import { z } from 'zod'
import { counted } from '../text/words'
import { findHits, matchingLines } from './search/find-text'
import { globMatcher } from './search/globs'
import { nothingFound } from './search/left-out'
import { capped, openScope } from './search/scope'
import { searchedIn } from './summaries'
import type { AllowedPath, Tool, ToolContext, ToolResult } from './types'

const DEFAULT_ROWS = 200
const MAX_ROWS = 1000
const MAX_OFFSET = 100_000
const MAX_CHARACTERS = 100_000
const ADVICE = 'Narrow the search, or go on with offset.'

const linesShown = (where: string): z.ZodOptional<z.ZodNumber> =>
  z.number().int().min(0).max(MAX_ROWS).optional().describe(`Lines to show ${where} each match, in content mode.`)

const input = z.object({
  pattern: z
    .string()
    .min(1)
    .max(10_000)
    .refine((pattern) => !pattern.includes('\0'), 'write a NUL as \\x00')
    .describe("A regular expression in ripgrep's syntax."),
  path: z.string().optional().describe('A file or folder to search. The project root unless given.'),
  glob: z.string().max(1000).optional().describe('Search only files that match it, such as "*.{ts,tsx}".'),
  type: z
    .string()
    .regex(/^[\w+-]+$/)
    .optional()
    .describe('Search only files of a type of ripgrep\'s, such as "js" or "py".'),
  output_mode: z
    .enum(['content', 'files_with_matches', 'count'])
    .optional()
    .describe('files_with_matches unless given.'),
  '-i': z.boolean().optional().describe('Ignore case.'),
  '-n': z.boolean().optional().describe('Show line numbers in content mode. True unless given.'),
  '-A': linesShown('after'),
  '-B': linesShown('before'),
  '-C': linesShown('around'),
  multiline: z.boolean().optional().describe('Let a match span lines, and "." match a line end.'),
  head_limit: z
    .number()
    .int()
    .min(0)
    .optional()
    .describe(`The most rows to give: ${DEFAULT_ROWS} unless given, at most ${MAX_ROWS}.`),
  offset: z.number().int().min(0).max(MAX_OFFSET).optional().describe('Rows to skip first.'),
})

async function grep(start: AllowedPath, sent: z.infer<typeof input>, context: ToolContext): Promise<ToolResult> {
  const { name, isFolder } = await openScope(start, context)
  const wanted = sent.glob && isFolder ? await globMatcher(sent.glob, name) : () => true
  const query = { pattern: sent.pattern, ignoreCase: sent['-i'], multiline: sent.multiline, type: sent.type }
  const hits = await findHits(query, name, wanted, context)
  if (hits.length === 0)
    return { content: isFolder ? await nothingFound('No matches.', start, wanted, context) : 'No matches.' }

  const { offset = 0, '-C': around = 0, '-A': after = around, '-B': before = around, '-n': isNumbered = true } = sent
  const limit = Math.min(sent.head_limit === 0 ? MAX_ROWS : (sent.head_limit ?? DEFAULT_ROWS), MAX_ROWS)
  const layout = { start: name, before, after, isNumbered, limit: offset + limit + 1 }
  const all =
    sent.output_mode === 'content'
      ? await matchingLines(query, hits, layout, context)
      : hits.map((hit) => (sent.output_mode === 'count' ? `${hit.name}:${hit.count}` : hit.name))
  const rows = all.slice(offset)
  if (rows.length === 0)
    return {
      content: `The offset is past the end: there ${all.length === 1 ? 'is' : 'are'} ${counted(all.length, 'row')}.`,
    }
  if (sent.output_mode !== 'content') return { content: capped(rows, limit, ADVICE) }

  let size = 0
  const shown = rows.slice(0, limit).filter((row) => (size += row.length) <= MAX_CHARACTERS)
  const lines = hits.reduce((sum, { count }) => sum + count, 0)
  const which = offset > 0 ? `rows ${offset + 1} to ${offset + shown.length}` : `the first ${shown.length} rows`
  const footer = `\n\n[Showing ${which}, of ${counted(lines, 'matching line')} in ${counted(hits.length, 'file')}. ${ADVICE}]`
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
