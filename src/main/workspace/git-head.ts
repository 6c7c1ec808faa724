import { promises, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { codeOf, unless } from '../support/errors'
import { lookUp } from './disk'
import { isDenied } from './observe'
import { isForeignUncPath } from './paths'

/** Empty where there is no file that may be read. */
export const textAt = (path: string): string =>
  unless(isDenied, () => (lookUp(path)?.isFile() ? readFileSync(path, 'utf8') : '')) ?? ''

/** Follows the path that git keeps in a small file. */
function pointedAt(folder: string, text: string): string {
  const target = text.trim()
  return isForeignUncPath(target, folder) ? folder : resolve(folder, target)
}

/** The folder of the repository that `folder` lies in. For a worktree or a submodule, `.git` is a file that names it. */
export function gitFolderOf(folder: string): string | undefined {
  const dotGit = join(folder, '.git')
  const stats = unless(isDenied, () => lookUp(dotGit))
  if (stats) return stats.isFile() ? pointedAt(folder, textAt(dotGit).replace(/^gitdir:/, '')) : dotGit
  return dirname(folder) === folder ? undefined : gitFolderOf(dirname(folder))
}

/** A worktree has its own HEAD, and shares the branches and the configuration that are in this folder. */
export function sharedGitFolderOf(folder: string): string | undefined {
  const git = gitFolderOf(folder)
  return git && pointedAt(git, textAt(join(git, 'commondir')))
}

/** All that isomorphic-git sees of the disk. With `stat` it would follow a `gitdir:` file by itself, to any host. */
const fs = {
  promises: {
    ...promises,
    readFile: (path: string) => Promise.resolve(path).then(textAt),
    stat: () => Promise.reject(new Error('Only refs are read.')),
  },
}

/** What a ref holds, loose or packed: a hash, or `ref:` and another's name. Empty where there is no such ref. */
async function readRef(gitdir: string, ref: string): Promise<string> {
  const { resolveRef } = await import('isomorphic-git')
  return resolveRef({ fs, gitdir, ref, depth: 1 }).catch((error: unknown) => {
    if (codeOf(error) === 'NotFoundError') return ''
    throw error
  })
}

const shortHashOf = (text: string): string => /^[0-9a-f]{10}/.exec(text)?.[0] ?? ''

/** Such as `main at 1a2b3c4d5e`, or empty without git. It is read from git's files, since git may not be installed. */
export async function readHead(root: string): Promise<string> {
  const git = gitFolderOf(root)
  if (!git) return ''
  const head = textAt(join(git, 'HEAD'))
  const ref = /^ref: (refs\/.+)/.exec(head)?.[1]
  if (!ref) return shortHashOf(head)

  // isomorphic-git does not know of worktrees.
  const commit = shortHashOf(await readRef(sharedGitFolderOf(root) ?? git, ref))
  const branch = ref.replace(/^refs\/heads\//, '')
  return commit ? `${branch} at ${commit}` : branch
}
