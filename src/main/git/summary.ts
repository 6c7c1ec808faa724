import { shortCommit, type GitHead } from '../../shared/git'
import { UserError } from '../support/errors'
import { headOf } from './head'
import { openRepository, type Repository } from './repository'
import { statusOf } from './status'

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
  /** Then the status, which is slow in a large project, is not looked at. Without it, both are asked for at once. */
  isKnown?: (branch: string) => boolean
}

const unlessRefused = (error: unknown): undefined => {
  if (error instanceof UserError) return undefined
  throw error
}

async function shortStatusOf(repository: Repository, isHidden: Options['isHidden']): Promise<string[]> {
  const all = await statusOf(repository, { signal: AbortSignal.timeout(PATIENCE_MS) })
  const shown = all.filter(({ path }) => !isHidden?.(path))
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
  const askStatus = (): Promise<string[] | undefined> => shortStatusOf(repository, isHidden).catch(unlessRefused)
  const [status, branch] = await Promise.all([
    isKnown ? undefined : askStatus(),
    headOf(repository).then(describeHead, unlessRefused),
  ])
  if (branch === undefined || isKnown?.(branch)) return undefined
  return { branch, status: isKnown ? await askStatus() : status }
}
