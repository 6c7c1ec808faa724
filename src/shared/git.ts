export type GitOperation = 'merge' | 'rebase' | 'cherry-pick' | 'revert'

export interface GitHead {
  /** Null on a detached HEAD. */
  branch: string | null
  /** Null before the branch's first commit. */
  commit: string | null
  /** What git is in the middle of. */
  operation?: GitOperation
}

export const shortCommit = (commit: string): string => commit.slice(0, 7)
