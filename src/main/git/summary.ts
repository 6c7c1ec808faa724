import { shortCommit, type GitHead } from '../../shared/git'
import { UserError } from '../support/errors'
import { headOf } from './head'
import { openRepository } from './repository'
import { statusOf } from './status'

const MOST_LISTED = 30
const PATIENCE_MS = 2000

export interface GitSummary {
  /** Such as `main`, `main (no commits yet)` or `detached at 1a2b3c4, in the middle of a rebase`. */
  branch: string
  /** Lines as of `git status --short`, with the project's own paths. Empty when nothing has changed. */
  status: string[]
}

function describeHead({ branch, commit, operation }: GitHead): string {
  const place = commit ? (branch ?? `detached at ${shortCommit(commit)}`) : `${branch} (no commits yet)`
  return operation ? `${place}, in the middle of a ${operation}` : place
}

/** For the model. Undefined where there is no repository, or git refuses or is slow: no turn waits or fails for it. */
export async function summariseGit(
  root: string,
  { isTrusted, isHidden }: { isTrusted: boolean; isHidden?: (path: string) => boolean },
): Promise<GitSummary | undefined> {
  try {
    const repository = await openRepository(root, isTrusted)
    if (!repository) return undefined
    const signal = AbortSignal.timeout(PATIENCE_MS)
    const [head, all] = await Promise.all([headOf(repository), statusOf(repository, { signal })])
    const shown = all.filter(({ path }) => !isHidden?.(path))
    const status = shown
      .slice(0, MOST_LISTED)
      .map(({ letters, path }) => `${letters} ${/\p{Cc}/u.test(path) ? JSON.stringify(path) : path}`)
    if (shown.length > MOST_LISTED) status.push(`and ${shown.length - MOST_LISTED} more`)
    return { branch: describeHead(head), status }
  } catch (error) {
    if (error instanceof UserError) return undefined
    throw error
  }
}
