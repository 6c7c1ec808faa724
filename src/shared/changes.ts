// What differs between the files on disk and an earlier point. Nothing here waits for a decision: that is review.ts.
import { z } from 'zod'
import { command } from './command'
import type { ChangeKind, FileDiff, LineCounts } from './diff'
import type { Author, CommandChanges } from './timeline'

const messageSchema = z.object({ conversation: z.string(), item: z.string() })

const sinceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('commit') }),
  /** From just before it. */
  z.object({ kind: z.literal('entry'), entry: z.number().int().positive() }),
  messageSchema.extend({ kind: z.literal('message') }),
])
export type Since = z.infer<typeof sinceSchema>

export type Staging = 'wholly' | 'partly'

export interface ChangedFile {
  path: string
  /** A move is one file, `added` at its new path. */
  movedFrom?: string
  change: ChangeKind
  /** Differs whenever either side does, or what is staged. */
  version: string
  staged?: Staging
  /** Git has a conflict here. */
  isUnmerged?: true
}

/** An entry that had a part in a change, or `earlier` for a part that the timeline does not account for. */
export type Maker = { author: Author; entry: number; label: string } | { author: 'earlier' }

export interface ChangeTally {
  counts: LineCounts
  /** Oldest first. */
  makers: Maker[]
}

export interface ChangedDiff extends FileDiff, ChangeTally {
  version: string
  /** Names the content of each side, for `changes.followLine`. */
  contents: { old: string; new: string }
  /** By the hunk's id. */
  hunks: Record<string, { makers: Maker[]; staged?: Staging }>
  canRevert: boolean
}

export interface ViewedFile {
  path: string
  text: string
  /** It is the draft's version, which the project does not have. */
  isFromDraft: boolean
}

const byFile = z.object({ since: sinceSchema, path: z.string() })

export const changesCommands = {
  /** Sorted by path. Ask again on a timeline entry and on `git.changed`. */
  'changes.list': command<ChangedFile[]>()(z.object({ since: sinceSchema })),
  /** These two are of the version that was listed last. */
  'changes.tally': command<ChangeTally>()(byFile),
  'changes.diff': command<ChangedDiff>()(byFile),
  /** Of one hunk, or else of the whole file. It is refused unless `version` is the present one. Gives the entry. */
  'changes.revert': command<number>()(byFile.extend({ version: z.string(), hunk: z.string().optional() })),
  /** Where a line of one content on disk is in a later one. Null when it was changed or removed. */
  'changes.followLine': command<number | null>()(
    z.object({ from: z.hash('sha256'), to: z.hash('sha256'), line: z.number().int().positive() }),
  ),
  /** What the conversation changed in the project from a message up to the `next`. Null when that is nothing. */
  'changes.ofTurn': command<CommandChanges | null>()(messageSchema.extend({ next: z.string().optional() })),
  /** A file that a reply names, as the conversation's agent has it. */
  'changes.viewFile': command<ViewedFile>()(
    z.object({ conversation: z.string().optional(), path: z.string().min(1).max(4096) }),
  ),
}
