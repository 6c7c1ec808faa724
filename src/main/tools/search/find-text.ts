import { denialsOf } from '../files/denied'
import type { ToolContext } from '../types'
import { searchRootOf } from './project-files'
import { nameOf, ripgrep } from './ripgrep'
import { walk } from './walk'

export interface Query {
  pattern: string
  ignoreCase?: boolean
  multiline?: boolean
  type?: string
}

export interface Hit {
  name: string
  /** Matching lines. */
  count: number
}

interface Layout {
  start: string
  /** Lines around each match. */
  before: number
  after: number
  isNumbered: boolean
  limit: number
}

const MAX_COLUMNS = 500
/** Keeps a command line within what Windows allows. */
const FILES_PER_RUN = 50

const flagsOf = ({ pattern, ignoreCase, multiline }: Query): string[] => [
  '--crlf',
  '--with-filename',
  ...(ignoreCase ? ['--ignore-case'] : []),
  ...(multiline ? ['--multiline', '--multiline-dotall'] : []),
  `--regexp=${pattern}`,
]

/** The files at or under `start` that match, sorted. Denied ones are dropped here, before any line is fetched. */
export async function findHits(
  query: Query,
  start: string,
  wanted: (name: string) => boolean,
  context: ToolContext,
): Promise<Hit[]> {
  const denyingRule = denialsOf(context.settings, 'read', context.tool)
  const hits: Hit[] = []
  await walk(start, {
    root: searchRootOf(start, context),
    signal: context.signal,
    record: /([^\0]*)\0(\d+)\r?\n/,
    flags: ['--count', ...(query.type ? [`--type=${query.type}`] : []), ...flagsOf(query)],
    onFile(name, [count]) {
      if (wanted(name) && !denyingRule(name)) hits.push({ name, count: Number(count) })
    },
  })
  return hits.sort((a, b) => (a.name < b.name ? -1 : 1))
}

/** Up to `limit` rows: `name:line:text` for a match, and `name-line-text` for a line around it. */
export async function matchingLines(
  query: Query,
  hits: Hit[],
  { start, before, after, isNumbered, limit }: Layout,
  context: ToolContext,
): Promise<string[]> {
  const layout = [
    '--line-number',
    '--no-heading',
    '--no-context-separator',
    `--before-context=${before}`,
    `--after-context=${after}`,
  ]
  const bounds = ['--threads=1', '--text', `--max-columns=${MAX_COLUMNS}`, '--max-columns-preview']
  const rows: string[] = []
  for (let done = 0; done < hits.length && rows.length < limit; done += FILES_PER_RUN) {
    await ripgrep({
      root: searchRootOf(start, context),
      signal: context.signal,
      flags: [...layout, ...bounds, ...flagsOf(query)],
      paths: hits.slice(done, done + FILES_PER_RUN).map(({ name }) => name),
      record: /([^\0]*)\0(\d+)([:-])([^\n]*)\n/,
      onRecord([printed = '', line, mark, text = '']) {
        rows.push(`${nameOf(printed)}${isNumbered ? `${mark}${line}` : ''}${mark}${text.replace(/\r$/, '')}`)
        return rows.length < limit
      },
    })
  }
  return rows
}
