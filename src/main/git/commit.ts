// Invariant: the commit is made from a scratch index, so the person's own is untouched until the commit exists.
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { whyNoCommit, type CommitResult } from '../../shared/git'
import { messageOf, UserError } from '../support/errors'
import { batchesOf } from '../support/yielding'
import { lookUp } from '../workspace/disk'
import { headOf } from './head'
import type { Repository } from './repository'
import { asFields, fieldsOf, lineOf } from './run-git'
import { putEntries, withScratchIndex } from './scratch-index'
import { entryOf, type GitEntry } from './status'

export interface CommitPath {
  path: string
  /** `present`: the file in the work tree. Null: nothing. */
  entry: GitEntry | 'present' | null
  /** What the index is to have afterwards, where that is more than was committed. */
  staysStaged?: GitEntry
}

export interface CommitRequest {
  paths: CommitPath[]
  message: string
  /** The commit that they were compared with. */
  parent: string | null
  /** Called once the files are read. Throws to give up. */
  assertUnchanged: () => Promise<void>
  signal: AbortSignal
  onOutput: (soFar: string) => void
}

const LONGEST_OUTPUT = 40_000
const LOCK_WAITS_MS = [50, 200, 500, 1000]

/** Another program's `git status` holds the lock for a moment. */
async function whenUnlocked({ gitFolder }: Repository): Promise<void> {
  const lock = join(gitFolder, 'index.lock')
  for (const wait of LOCK_WAITS_MS) if (lookUp(lock)) await delay(wait)
  if (lookUp(lock)) throw new UserError(`Another git is at work here, or one that crashed has left ${lock}.`)
}

export async function assertCanCommit(repository: Repository): Promise<void> {
  const refusal = whyNoCommit(await headOf(repository))
  if (refusal) throw new UserError(refusal)
  if ((await repository.look(['ls-files', '--unmerged'])).length > 0)
    throw new UserError(
      'Git has conflicts that are not marked as resolved. Resolve them and `git add` the files first.',
    )
  await whenUnlocked(repository)
}

/** Brings the index up to the commit, with what its hooks added, but for what the person has staged beside it. */
async function updateIndex(
  repository: Repository,
  { paths, before, after }: { paths: CommitPath[]; before: string; after: string },
): Promise<void> {
  const { act, look, prefix } = repository
  await whenUnlocked(repository)
  const chosen = new Map(paths.map((each) => [prefix + each.path, each]))
  const staged = new Set(fieldsOf(await look(['diff-index', '--cached', '--name-only', '-z', before])))
  const differing = fieldsOf(await look(['diff-index', '--cached', '-z', '--ignore-submodules=none', after]))
  const entries = [...batchesOf(differing, 2)].flatMap(([record = '', path = '']): [string, GitEntry | null][] => {
    const [mode, , id] = record.slice(':'.length).split(' ')
    return staged.has(path) && !chosen.has(path) ? [] : [[path, chosen.get(path)?.staysStaged ?? entryOf(mode, id)]]
  })
  await putEntries(act, entries, { anyId: after })
  await act(['update-index', '-q', '--refresh'], { answers: [1] })
}

/** Runs the real `git commit`, with its hooks and its signing. Throws UserError when it was not even started. */
export async function commit(repository: Repository, request: CommitRequest): Promise<CommitResult> {
  const { act, look, gitFolder, prefix } = repository
  const { paths, message, parent, signal } = request
  const before = parent ?? lineOf(await look(['hash-object', '-t', 'tree', '--stdin']))
  let printed = ''
  let output = ''
  function onOutput(text: string): void {
    printed = (printed + text).slice(-LONGEST_OUTPUT)
    output = stripVTControlCharacters(printed)
    request.onOutput(output)
  }

  const isRefused = await withScratchIndex(gitFolder, async (index) => {
    await act(['read-tree', '--reset', before], { index, signal })
    const given = paths.flatMap(({ path, entry }): [string, GitEntry | null][] =>
      entry === 'present' ? [] : [[prefix + path, entry]],
    )
    await putEntries(act, given, { index, anyId: before })
    const input = asFields(paths.flatMap(({ path, entry }) => (entry === 'present' ? [prefix + path] : [])))
    await act(['update-index', '--add', '--replace', '-z', '--stdin'], { index, input, signal })
    await request.assertUnchanged()
    // Not stripped of comments: a line that starts with `#` is the person's own.
    const args = ['commit', '--quiet', '--cleanup=whitespace', '--file=-']
    try {
      await act(args, { index, input: `${message}\n`, signal, onOutput })
      return false
    } catch (error) {
      if (error instanceof UserError) return true
      throw error
    }
  })

  // Stopped in a hook that runs after it, the commit exists all the same.
  const { commit: after } = await headOf(repository)
  if (after === null || after === parent || (isRefused && !signal.aborted)) return { commit: null, output }
  try {
    await updateIndex(repository, { paths, before, after })
    return { commit: after, output }
  } catch (error) {
    const warning = `The commit was made, but git's index still has the old files: \`git reset\` mends that. ${messageOf(error)}`
    return { commit: after, output, warning }
  }
}
