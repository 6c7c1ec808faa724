import { dirname, join, relative, resolve, sep } from 'node:path'
import { readOptional } from '../support/read-optional'
import { isWithin, realPathOf, statOf } from './paths'

export interface GitFolders {
  /** `.git` folders, relative to the project. */
  inside: string[]
  /** `.git` files, relative to the project, and the folder that each names. */
  pointers: { path: string; target: string }[]
  /** Git's folders that lie elsewhere: a worktree's, or those of a repository above the project. */
  outside: string[]
  /** The top of a repository above the project. */
  top?: string
}

const textOf = (path: string): string => (statOf(path)?.isFile() ? (readOptional(path)?.toString() ?? '') : '')

/** What a `.git` stands for. A project can name any folder there, so it has to look like git's. */
function follow(dotGit: string): { target: string; common: string } | undefined {
  const named = /^gitdir: (.+?)\s*$/m.exec(textOf(dotGit))?.[1]
  const target = realPathOf(named ? resolve(dirname(dotGit), named) : dotGit)
  if (!target || !statOf(join(target, 'HEAD'))) return undefined
  const common = realPathOf(resolve(target, textOf(join(target, 'commondir')).trim()))
  return common && isWithin(target, common) && statOf(join(common, 'objects')) ? { target, common } : undefined
}

function submodulesOf(folder: string): string[] {
  const paths = [...textOf(join(folder, '.gitmodules')).matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)]
  return paths
    .map(([, path = '']) => resolve(folder, path))
    .filter((path) => path !== folder && isWithin(path, folder) && realPathOf(path) === path)
}

function repositoryAbove(folder: string): string | undefined {
  const parent = dirname(folder)
  if (parent === folder) return undefined
  return follow(join(parent, '.git')) ? parent : repositoryAbove(parent)
}

export function findGitFolders(projectRoot: string): GitFolders {
  const top = follow(join(projectRoot, '.git')) ? undefined : repositoryAbove(projectRoot)
  const found: GitFolders = { inside: [], pointers: [], outside: [], top }
  const checkouts = new Set([top ?? projectRoot, projectRoot])
  for (const checkout of checkouts) {
    for (const submodule of submodulesOf(checkout)) if (isWithin(submodule, projectRoot)) checkouts.add(submodule)
    const dotGit = join(checkout, '.git')
    const git = follow(dotGit)
    if (!git) continue
    const isKnown = [projectRoot, ...found.outside].some((folder) => isWithin(git.common, folder))
    if (!isKnown) found.outside.push(git.common)
    if (checkout === top) continue
    const path = relative(projectRoot, dotGit).replaceAll(sep, '/')
    if (git.target === dotGit) found.inside.push(path)
    else found.pointers.push({ path, target: git.target })
  }
  return found
}
