import { shortCommit, type GitHead } from '../../shared/git'
import { UserError } from '../support/errors'
import { headOf } from './head'
import { openRepository, type Repository } from './repository'
import { statusOf, type PathStatus } from './status'

const MOST_LISTED = 30
const PATIENCE_MS = 2000

export interface GitSummary {
  /** Such as `main`, `main (no commits yet)` or `detached at 1a2b3c4, in the middle of a rebase`. */
  branch: string
  /** Lines as of `git status --short`, with the project's own paths. Unset when git was too slow. */
  status?: string[]
}

function describeHead({ branch, commit, operation }: GitHead): string {
  const place = commit ? (branch ?? `detached at ${shortCommit(commit)}`) : `${branch} (no commits yet)`
  return operation ? `${place}, in the middle of a ${operation}` : place
}

interface Options {
  isHidden?: (path: string) => boolean
  /** Then the status, which is slow in a large project, is not looked at. */
  isKnown?: (branch: string) => boolean
}

const unlessRefused = (error: unknown): undefined => {
  if (error instanceof UserError) return undefined
  throw error
}

function shortStatusOf(paths: PathStatus[], isHidden: Options['isHidden']): string[] {
  const shown = paths.filter(({ path }) => !isHidden?.(path))
  const lines = shown
    .slice(0, MOST_LISTED)
    .map(({ letters, path }) => `${letters} ${/\p{Cc}/u.test(path) ? JSON.stringify(path) : path}`)
  return shown.length > MOST_LISTED ? [...lines, `and ${shown.length - MOST_LISTED} more`] : lines
}

/** Undefined also where git refuses: no turn fails for it. */
export const repositoryToSummarise = (root: string, isTrusted: boolean): Promise<Repository | undefined> =>
  openRepository(root, isTrusted).catch(unlessRefused)

/** For the model. Undefined where there is no news, or git refuses. */
export async function summariseGit(
  repository: Repository,
  { isHidden, isKnown }: Options,
): Promise<GitSummary | undefined> {
  const askBranch = (): Promise<string | undefined> => headOf(repository).then(describeHead, unlessRefused)
  if (isKnown) {
    const branch = await askBranch()
    if (branch === undefined || isKnown(branch)) return undefined
  }
  const status = await statusOf(repository, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(unlessRefused)
  if (status) return { branch: describeHead(status.head), status: shortStatusOf(status.paths, isHidden) }
  const branch = await askBranch()
  return branch === undefined ? undefined : { branch }
}
