import { z } from 'zod'
import { command } from './command'

export type GitOperation = 'merge' | 'rebase' | 'cherry-pick' | 'revert'

export interface GitHead {
  /** Null on a detached HEAD. */
  branch: string | null
  /** Null before the branch's first commit. */
  commit: string | null
  /** What git is in the middle of. */
  operation?: GitOperation
}

/** A move of HEAD, by whatever program. */
export interface HeadMove {
  /** ISO 8601, in whole seconds. */
  time: string
  kind: 'commit' | 'checkout' | 'other'
  commit: string
  /** A commit's subject, the branch that was checked out, or git's own words. */
  text: string
}

export interface GitState {
  /** Null where there is no repository to commit to. */
  head: GitHead | null
  /** Since the timeline began, newest first. */
  moves: HeadMove[]
  /** Why git would not open the repository. */
  problem?: string
}

export interface CommitResult {
  /** Null when a hook, or git, refused. */
  commit: string | null
  /** What git and the hooks printed. */
  output: string
  /** Something to know about a commit that was made. */
  warning?: string
}

export const shortCommit = (commit: string): string => commit.slice(0, 7)

export const whyNoCommit = ({ operation }: GitHead): string | undefined =>
  operation && `Git is in the middle of a ${operation}. Finish or abort it in the terminal, then commit here.`

const chosenFileSchema = z.object({
  path: z.string(),
  /** The one that was seen. */
  version: z.string(),
  /** All of it, just what is staged, or the hunks with these ids. */
  take: z.union([z.enum(['all', 'staged']), z.array(z.string()).min(1)]),
})
export type ChosenFile = z.infer<typeof chosenFileSchema>

/** Files of `changes.list` since the last commit, or all that a draft changes. */
const commitContentSchema = z.union([
  z.object({ files: z.array(chosenFileSchema).min(1) }),
  z.object({ draft: z.string() }),
])
export type CommitContent = z.infer<typeof commitContentSchema>

export const LONGEST_MESSAGE = 100_000

export const gitCommands = {
  'git.state': command<GitState>()(z.object({})),
  /** A draft must have been applied. Answers when the hooks have ended. */
  'git.commit': command<CommitResult>()(
    z.object({ content: commitContentSchema, message: z.string().trim().min(1).max(LONGEST_MESSAGE) }),
  ),
  'git.stopCommit': command()(z.object({})),
  /** Asks the conversation's model or, with no conversation, the one in the settings. */
  'git.suggestMessage': command<string>()(
    z.object({ content: commitContentSchema, conversation: z.string().optional() }),
  ),
}

export type GitEvent =
  /** HEAD or the index may be other than it was. */
  | { type: 'git.changed' }
  /** The end of what the running commit has printed so far. */
  | { type: 'git.output'; output: string }
