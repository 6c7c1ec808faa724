// Between a file as git stores it and as it is in the work tree.
import type { Repository } from './repository'
import { asFields, fieldsOf, lineOf } from './run-git'
import { MODES, type GitEntry } from './status'

const LARGEST_BYTES = 20 * 1024 * 1024

/** Or why it cannot be had. */
export type Blob = { bytes: Buffer } | { obstacle: string }

async function attributesOf({ look, prefix }: Repository, path: string): Promise<Record<string, string | undefined>> {
  const input = asFields([prefix + path])
  const fields = fieldsOf(await look(['check-attr', '-z', '--stdin', 'filter', 'text', 'eol'], { input }))
  const [filter, text, eol] = [2, 5, 8].map((at) => (fields[at] === 'unspecified' ? undefined : fields[at]))
  return { filter, text, eol }
}

/** Git may store a file the same with either kind of line end, so the kind is no change. */
function withLineEndsOf(present: Buffer, bytes: Buffer): Buffer {
  const end = present.includes('\r\n') ? '\r\n' : '\n'
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, end), 'latin1')
}

/** What a checkout would write at `path`, fit to be compared with the `present` bytes there. */
export async function readBlob(
  repository: Repository,
  { mode, id }: GitEntry,
  path: string,
  present?: Buffer,
): Promise<Blob> {
  const { look, prefix, idleFilters, convertsLineEnds } = repository
  if (mode === MODES.link) return { bytes: await look(['cat-file', 'blob', id]) }
  const [{ filter, text, eol }, size] = await Promise.all([
    attributesOf(repository, path),
    look(['cat-file', '-s', id]),
  ])
  // Its filter would download it.
  if (filter === 'lfs') return { obstacle: 'Git LFS keeps this file, so its lines are not compared.' }
  if (filter && idleFilters.has(filter)) {
    return { obstacle: `Its lines are not compared: that would run the repository's own filter "${filter}".` }
  }
  if (Number(lineOf(size)) > LARGEST_BYTES) return { obstacle: 'The committed file is too large to compare.' }

  const converts = text !== 'unset' && (convertsLineEnds || text !== undefined || eol !== undefined)
  const bytes = await look(['cat-file', '--filters', `--path=${prefix}${path}`, id])
  if (!converts || !present?.includes('\n') || bytes.includes(0)) return { bytes }
  // One that was committed with CRLF is left as it is.
  const stored = bytes.includes('\r') ? await look(['cat-file', 'blob', id]) : bytes
  return { bytes: stored.includes('\r') ? bytes : withLineEndsOf(present, bytes) }
}

/** Stores bytes as `git add` would in the place of `old`, and gives their id. */
export async function writeBlob(repository: Repository, path: string, bytes: Buffer, old: GitEntry): Promise<string> {
  const { act, prefix } = repository
  // Unlike `git add`, this command would convert a file that was committed with CRLF.
  const keepsLineEnds =
    !(await attributesOf(repository, path)).filter && (await act(['cat-file', 'blob', old.id])).includes('\r\n')
  const how = keepsLineEnds ? '--no-filters' : `--path=${prefix}${path}`
  return lineOf(await act(['hash-object', '-w', '--stdin', how], { input: bytes }))
}
