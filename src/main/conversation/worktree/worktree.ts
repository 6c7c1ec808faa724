import { constants, existsSync } from 'node:fs'
import { copyFile, lstat, mkdir, mkdtemp, readdir, readlink, realpath, rm, symlink, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { writeFile as writeAtomically } from 'atomically'
import pLimit from 'p-limit'
import type { Store } from '../../store/store'
import { isMissing, messageOf, UserError } from '../../support/errors'
import { readOptional } from '../../support/read-optional'
import type { Cause } from '../../workspace/types'
import { git, gitFields, gitLine } from './git'

const COPIES_AT_ONCE = 16
const RAW_BYTES = '* -text -filter -ident -working-tree-encoding\n'

/** Stored beside the worktree, so that its work can be found again after a crash. */
export interface Job {
  callId: string
  cause: Cause
  /** The top of the project's repository. */
  repository: string
  /** From there to the project: empty, or ending in `/`. */
  prefix: string
  /** The git tree of the files as they were copied. Unset until the copy is complete. */
  base?: string
  /** What the sub-agent's tools wrote, which counts even where git would ignore it. */
  written: string[]
  /** It holds work that could not be offered for review, and stays until the person removes it. */
  isKept?: boolean
}

/** A git worktree in Stet's data folder, and a private repository that remembers the exact bytes it began with. */
export class Worktree {
  constructor(
    readonly folder: string,
    readonly job: Job,
  ) {}

  get tree(): string {
    return join(this.folder, 'tree')
  }

  /** The project's counterpart in the worktree. */
  get root(): string {
    return resolve(this.tree, this.job.prefix)
  }

  /** Makes a git command work on the private repository. */
  onBase(...args: string[]): string[] {
    return ['--git-dir', join(this.folder, 'base.git'), '--work-tree', this.tree, '--literal-pathspecs', ...args]
  }

  async save(change: Partial<Job>): Promise<void> {
    await writeAtomically(join(this.folder, 'job.json'), JSON.stringify(Object.assign(this.job, change)))
  }

  async remove(): Promise<void> {
    const listed = await gitLine(this.job.repository, ['worktree', 'list', '--porcelain'])
    if (listed.includes(`worktree ${this.tree.replaceAll('\\', '/')}\n`)) {
      await git(this.job.repository, ['worktree', 'remove', '--force', this.tree])
    }
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

const parentFolder = (store: Store): string => join(store.folder, 'worktrees')

async function locateRepository(root: string): Promise<Pick<Job, 'repository' | 'prefix'>> {
  const refusal = (reason: string): UserError =>
    new UserError(`A worktree needs git, and ${reason} Call Agent without isolation.`)
  const repository = await gitLine(root, ['rev-parse', '--show-toplevel']).catch((error: unknown) => {
    throw refusal(`this project is not a usable git repository (${messageOf(error)}).`)
  })
  await git(root, ['rev-parse', '--verify', 'HEAD']).catch(() => {
    throw refusal('this repository has no commit yet.')
  })
  const prefix = await gitLine(root, ['rev-parse', '--show-prefix'])
  if (
    prefix &&
    (await gitFields(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).length === 0
  ) {
    throw refusal('the repository around this project ignores it.')
  }
  return { repository, prefix }
}

async function copyIfPresent(source: string, target: string): Promise<void> {
  try {
    const stats = await lstat(source)
    await mkdir(dirname(target), { recursive: true })
    if (stats.isSymbolicLink()) await symlink(await readlink(source), target)
    else if (stats.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE)
  } catch (error) {
    if (!isMissing(error)) throw error
  }
}

/** A checkout would give the committed text, with its line ends converted. A copy gives the bytes that are there. */
async function copyPresentFiles(from: string, to: string, signal: AbortSignal): Promise<void> {
  const paths = await gitFields(from, [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--exclude=node_modules/',
  ])
  const limit = pLimit(COPIES_AT_ONCE)
  const copy = async (path: string): Promise<void> => {
    signal.throwIfAborted()
    await copyIfPresent(join(from, path), join(to, path))
  }
  // All have to end before a failure lets the folder be removed.
  const outcomes = await Promise.allSettled([...new Set(paths)].map((path) => limit(copy, path)))
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
}

async function recordBase(worktree: Worktree): Promise<void> {
  const info = join(worktree.folder, 'base.git', 'info')
  await git(worktree.folder, ['init', '--quiet', '--bare', '--template=', 'base.git'])
  await mkdir(info)
  await writeFile(join(info, 'attributes'), RAW_BYTES)
  await writeFile(join(info, 'exclude'), 'node_modules/\n')
  await git(worktree.tree, worktree.onBase('add', '--all', '--force'))
  await worktree.save({ base: await gitLine(worktree.tree, worktree.onBase('write-tree')) })
}

/** Starts from the present files, uncommitted work included. Throws UserError where git cannot be used. */
export async function createWorktree(
  { store, root, callId, cause }: { store: Store; root: string; callId: string; cause: Cause },
  signal: AbortSignal,
): Promise<Worktree> {
  const place = await locateRepository(root)
  // When the person removes a kept worktree, what Stet stored beside it stays until now.
  for (const old of await listWorktrees(store)) if (old.job.isKept && !existsSync(old.tree)) await old.remove()
  await mkdir(parentFolder(store), { recursive: true })
  const folder = await realpath(await mkdtemp(join(parentFolder(store), 'w')))
  const worktree = new Worktree(folder, { ...place, callId, cause, written: [] })
  try {
    await worktree.save({})
    await git(place.repository, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', worktree.tree, 'HEAD'])
    await git(worktree.tree, ['read-tree', 'HEAD'])
    await copyPresentFiles(place.repository, worktree.tree, signal)
    await mkdir(worktree.root, { recursive: true })
    await recordBase(worktree)
    return worktree
  } catch (error) {
    await worktree.remove()
    throw error
  }
}

export async function listWorktrees(store: Store): Promise<Worktree[]> {
  if (!existsSync(parentFolder(store))) return []
  const parent = await realpath(parentFolder(store))
  const found: Worktree[] = []
  for (const name of await readdir(parent)) {
    const file = join(parent, name, 'job.json')
    const job = readOptional(file)
    if (job) found.push(new Worktree(join(parent, name), JSON.parse(job.toString()) as Job))
  }
  return found
}
