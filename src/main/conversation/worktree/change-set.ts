import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { bytesByHash, contentOf, stateOf, type ContentBytes, type FileContent } from '../../history/file-content'
import type { Change } from '../../history/file-state'
import { loadContent, storedContent } from '../../tools/files/content'
import { lookAt } from '../../workspace/disk'
import { denyMatcher } from '../../permissions/path-rules'
import { messageOf, UserError } from '../../support/errors'
import { resolvePath } from '../../workspace/paths'
import type { Conversation } from '../conversation'
import { git, gitFields } from './git'
import type { Worktree } from './worktree'

const MOST_FILES = 2000
const ABSENT = '000000'
const EXECUTABLE = '100755'
const REGULAR = [ABSENT, '100644', EXECUTABLE]

/** One line of `git diff-index --raw`. */
interface Difference {
  path: string
  oldMode: string
  newMode: string
  oldBlob: string
}

export interface ChangeSet {
  /** From the files as they were copied to the files as the sub-agent left them. Review merges that onto the present. */
  changes: Change[]
  bytes: ContentBytes
  /** Work that cannot be offered, each as a path and the reason. */
  leftOver: string[]
  /** One of the files has changed in the project meanwhile. */
  isBehind: boolean
}

async function differencesOf(worktree: Worktree, base: string): Promise<Difference[]> {
  const { tree, root, job } = worktree
  await git(tree, worktree.onBase('add', '--all'))
  for (const path of job.written.filter((each) => existsSync(join(root, each)))) {
    await git(tree, worktree.onBase('add', '--force', '--', job.prefix + path))
  }
  const fields = await gitFields(tree, worktree.onBase('diff-index', '--cached', '--raw', '-z', '--no-renames', base))
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [oldMode = '', newMode = '', oldBlob = ''] = fields[2 * index]?.slice(1).split(' ') ?? []
    return { path: fields[2 * index + 1] ?? '', oldMode, newMode, oldBlob }
  })
}

/** Git knows only whether a file can be run, so the other bits stay as they are in the project. */
function modeAfter({ oldMode, newMode }: Difference, present?: number, inWorktree?: number): number | undefined {
  if (present === undefined) return newMode === EXECUTABLE ? inWorktree : undefined
  if (oldMode === newMode) return present
  return newMode === EXECUTABLE ? present | ((present & 0o444) >> 2) : present & ~0o111
}

async function fileAt(root: string, path: string): Promise<FileContent | null> {
  const stats = lookAt(root, path)
  if (stats && !stats.isFile()) throw new UserError('it is no longer a file')
  return stats ? loadContent(join(root, path), stats) : null
}

export async function changeSetOf(
  { services, review }: Conversation,
  worktree: Worktree,
  base: string,
): Promise<ChangeSet> {
  const { root } = services.workspace
  const { prefix } = worktree.job
  const differences = await differencesOf(worktree, base)
  if (differences.length > MOST_FILES)
    return {
      changes: [],
      bytes: new Map(),
      leftOver: [`${differences.length} files: too many for one review`],
      isBehind: false,
    }
  const denyingRule = denyMatcher(services.settings.current(), 'write')
  const staged = await review.staged()
  const readProject = (path: string): Promise<FileContent | null> =>
    staged.has(path) ? storedContent(staged.get(path) ?? null, services.workspace) : fileAt(root, path)
  const contents: (FileContent | null)[] = []
  const changeSet: Omit<ChangeSet, 'bytes'> = { changes: [], leftOver: [], isBehind: false }

  async function changeOf(difference: Difference): Promise<Change | undefined> {
    const { oldMode, newMode, oldBlob } = difference
    const path = difference.path.slice(prefix.length)
    if (!difference.path.startsWith(prefix) || resolvePath(root, path).path !== path) {
      throw new UserError('it is outside the project, or behind a link')
    }
    if (!REGULAR.includes(oldMode) || !REGULAR.includes(newMode)) throw new UserError('it is a link or a repository')
    if (denyingRule(path)) throw new UserError(`the rule ${denyingRule(path)} denies it`)

    const present = await readProject(path)
    const left = newMode === ABSENT ? null : await fileAt(worktree.root, path)
    const after = left && { ...left, mode: modeAfter(difference, present?.mode, left.mode) }
    if (present?.hash === after?.hash && present?.mode === after?.mode) return undefined
    const bytes = oldMode === ABSENT ? null : await git(worktree.tree, worktree.onBase('cat-file', 'blob', oldBlob))
    const before = bytes && (await contentOf(bytes, present?.mode))
    changeSet.isBehind ||= before?.hash !== present?.hash
    contents.push(before, after)
    return { path, before: stateOf(before), after: stateOf(after) }
  }

  for (const difference of differences) {
    try {
      const file = await changeOf(difference)
      if (file) changeSet.changes.push(file)
    } catch (error) {
      changeSet.leftOver.push(`${difference.path}: ${messageOf(error)}`)
    }
  }
  return { ...changeSet, bytes: bytesByHash(...contents) }
}
