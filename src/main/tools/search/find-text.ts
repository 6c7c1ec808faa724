import { denialsOf } from '../files/denied'
import type { ToolContext } from '../types'
import { stagedFiles } from './project-files'
import { nameOf, ripgrep } from './ripgrep'
import { walk } from './walk'

export interface Query {
  pattern: string
  ignoreCase?: boolean
  multiline?: boolean
}

export interface Hit {
  name: string
  /** Matching lines. */
  count: number
  /** The file's content, where the overlay has it. */
  staged?: Buffer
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
  const { workspace, settings, review, signal } = context
  const search = { root: workspace.root, signal, record: /([^\0]*)\0(\d+)\r?\n/ }
  const flags = ['--count', ...flagsOf(query)]
  const denyingRule = denialsOf(settings)
  const overlay = await review.staged()
  const hits: Hit[] = []

  await walk(start, {
    ...search,
    flags,
    onFile(name, [count]) {
      if (!overlay.has(name) && wanted(name) && !denyingRule(name)) hits.push({ name, count: Number(count) })
    },
  })
  for (const [name, staged] of await stagedFiles(start, context)) {
    if (!wanted(name)) continue
    await ripgrep({
      ...search,
      flags,
      input: staged,
      onRecord: ([, count]) => void hits.push({ name, count: Number(count), staged }),
    })
  }
  return hits.sort((a, b) => (a.name < b.name ? -1 : 1))
}

/** The next hits that one run of ripgrep can search: a staged file alone, or several from the disk. */
function nextGroup(hits: Hit[]): Hit[] {
  const group = hits.slice(0, FILES_PER_RUN)
  const firstStaged = group.findIndex(({ staged }) => staged)
  return firstStaged === -1 ? group : group.slice(0, Math.max(1, firstStaged))
}

/** Up to `limit` rows: `name:line:text` for a match, and `name-line-text` for a line around it. */
export async function matchingLines(
  query: Query,
  hits: Hit[],
  { around, limit }: { around: number; limit: number },
  { workspace, signal }: ToolContext,
): Promise<string[]> {
  const layout = ['--line-number', '--no-heading', '--no-context-separator', `--context=${around}`]
  const bounds = ['--threads=1', '--text', `--max-columns=${MAX_COLUMNS}`, '--max-columns-preview']
  const rows: string[] = []
  for (let done = 0; done < hits.length && rows.length < limit;) {
    const group = nextGroup(hits.slice(done, done + FILES_PER_RUN))
    const [first] = group
    done += group.length
    await ripgrep({
      root: workspace.root,
      signal,
      flags: [...layout, ...bounds, ...flagsOf(query)],
      paths: group.map(({ name }) => name),
      input: first?.staged,
      record: /([^\0]*)\0(\d+)([:-])([^\n]*)\n/,
      onRecord([printed = '', line, mark, text = '']) {
        rows.push(`${first?.staged ? first.name : nameOf(printed)}${mark}${line}${mark}${text.replace(/\r$/, '')}`)
        return rows.length < limit
      },
    })
  }
  return rows
}
