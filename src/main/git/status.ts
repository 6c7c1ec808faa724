import type { GitHead } from '../../shared/git'
import { operationIn } from './head'
import type { Repository } from './repository'
import { fieldsOf } from './run-git'

/** What a commit or the index has at a path. */
export interface GitEntry {
  mode: string
  id: string
}

export const MODES = { file: '100644', executable: '100755', link: '120000', submodule: '160000' }

/** A path of the project at which HEAD, the index and the work tree do not all agree. */
export interface PathStatus {
  path: string
  /** The two letters of `git status --short`. */
  letters: string
  head: GitEntry | null
  index: GitEntry | null
  /** Git sees something there in the work tree. */
  isPresent: boolean
  /** Unset for an untracked file. */
  presentMode?: string
  isStaged: boolean
  isUnmerged: boolean
}

export const entryOf = (mode = '0', id = ''): GitEntry | null => (Number(mode) === 0 ? null : { mode, id })

export const isSameEntry = (a: GitEntry | null, b: GitEntry | null): boolean => a?.mode === b?.mode && a?.id === b?.id

/** How many words stand before the path, by the record's first. */
const WORDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 }

function parseRecord(record: string, prefix: string): PathStatus | undefined {
  const words = record.split(' ')
  const [kind = '', letters = ''] = words
  const count = WORDS_BEFORE_PATH[kind]
  const path = words.slice(count).join(' ').slice(prefix.length)
  // An untracked folder is listed only when it is a repository of its own.
  if (count === undefined || path === '' || path.endsWith('/')) return undefined
  const plain = { path, head: null, index: null, isStaged: false, isUnmerged: false }
  if (kind === '?') return { ...plain, letters: '??', isPresent: true }

  const presentMode = words[kind === 'u' ? 6 : 5]
  const tracked = { ...plain, letters: letters.replaceAll('.', ' '), isPresent: Number(presentMode) !== 0, presentMode }
  if (kind === 'u') return { ...tracked, head: entryOf(words[4], words[8]), isUnmerged: true }
  const [head, index] = [entryOf(words[3], words[6]), entryOf(words[4], words[7])]
  return { ...tracked, head, index, isStaged: !letters.startsWith('.') }
}

function headIn(records: string[]): Pick<GitHead, 'branch' | 'commit'> {
  function valueOf(name: string, none: string): string | null {
    const start = `# branch.${name} `
    const value = records.find((record) => record.startsWith(start))?.slice(start.length) ?? none
    return value === none ? null : value
  }
  return { branch: valueOf('head', '(detached)'), commit: valueOf('oid', '(initial)') }
}

/** Submodules are not entered, since each has a configuration of its own. */
export async function statusOf(
  repository: Repository,
  { signal }: { signal?: AbortSignal } = {},
): Promise<{ head: GitHead; paths: PathStatus[] }> {
  const { look, prefix } = repository
  const format = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind']
  const options = ['--untracked-files=all', '--no-renames', '--ignore-submodules=dirty']
  const records = fieldsOf(
    await look(['status', ...format, ...options, '--', `:(literal)${prefix || '.'}`], { signal }),
  )
  const byPath = new Map<string, PathStatus>()
  for (const record of records) {
    const status = parseRecord(record, prefix)
    if (!status) continue
    // After `git rm --cached` a file is both deleted and untracked.
    const tracked = byPath.get(status.path)
    byPath.set(status.path, tracked ? { ...tracked, isPresent: true, presentMode: undefined } : status)
  }
  return { head: { ...headIn(records), operation: operationIn(repository) }, paths: [...byPath.values()] }
}
