import { readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { lookUp } from './disk'
import { isDenied } from './observe'
import { isUncPath } from './paths'

/** Empty where there is no file that may be read. */
export function textAt(path: string): string {
  try {
    return lookUp(path)?.isFile() ? readFileSync(path, 'utf8') : ''
  } catch (error) {
    if (isDenied(error)) return ''
    throw error
  }
}

/** Follows the path that git keeps in a small file. */
function pointedAt(folder: string, text: string): string {
  const target = text.trim()
  return isUncPath(target) ? folder : resolve(folder, target)
}

/** The folder of the repository that `folder` lies in. For a worktree or a submodule, `.git` is a file that names it. */
export function gitFolderOf(folder: string): string | undefined {
  const dotGit = join(folder, '.git')
  const stats = lookUp(dotGit)
  if (stats) return stats.isFile() ? pointedAt(folder, textAt(dotGit).replace(/^gitdir:/, '')) : dotGit
  return dirname(folder) === folder ? undefined : gitFolderOf(dirname(folder))
}

/** Such as `main at 1a2b3c4d5e`, or empty without git. It is read from git's files, since git may not be installed. */
export function readHead(root: string): string {
  const git = gitFolderOf(root)
  if (!git) return ''
  const head = textAt(join(git, 'HEAD')).trim()
  const ref = /^ref: (refs\/.+)/.exec(head)?.[1]
  if (!ref) return head.slice(0, 10)

  const common = pointedAt(git, textAt(join(git, 'commondir')))
  const packed = (): string => {
    const refs = textAt(join(common, 'packed-refs'))
    const end = refs.indexOf(` ${ref}\n`)
    return end < 0 ? '' : refs.slice(refs.lastIndexOf('\n', end) + 1, end)
  }
  const commit = (textAt(join(common, ref)) || packed()).slice(0, 10)
  const branch = ref.replace(/^refs\/heads\//, '')
  return commit ? `${branch} at ${commit}` : branch
}
