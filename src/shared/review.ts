import { z } from 'zod'
import { command } from './command'
import type { ChangeKind, FileDiff, LineCounts } from './diff'

export type ProposalStatus =
  /** On its card, with the agent waiting or gone. */
  | 'waiting'
  /** In a draft, which is decided as a whole. */
  | 'staged'
  | 'applied'
  /** Some of it was dropped or reworded. */
  | 'partly-applied'
  | 'rejected'
  /** Later edits took it back, so nothing of it was left to write. */
  | 'cancelled-out'
  | 'reverted'
  | 'failed'

/** The card of one tool call. */
export interface ProposalSummary {
  id: string
  conversation: string
  callId: string
  tool: string
  /** The review that decides it. A waiting card has one of its own. */
  review: string
  status: ProposalStatus
  /** `isRejected`: the person left this file's part out of what was written. */
  files: { path: string; change: ChangeKind; movedFrom?: string; isRejected?: true }[]
  /** In words: what the person dropped, changed or said, or why the write failed. */
  remark?: string
  /** The timeline entry, once applied. */
  entry?: number
  canRevert: boolean
  /** It was rejected on its own card, and `review.reopen` brings it back. */
  canReopen: boolean
}

export interface ReviewSummary {
  id: string
  conversation: string
  /** One call's change, or a draft. A draft can be open with no files yet. */
  kind: 'card' | 'draft'
  status: 'open' | 'applied' | 'rejected' | 'closed'
  /** Goes up whenever the marks or what Accept would write change. A decision names the one that was seen. */
  revision: number
  /** The files that are listed, those of them that Accept would change, and those that are ticked. */
  fileCount: number
  keptCount: number
  tickedCount: number
  commentCount: number
  /** The lines that Accept would add and remove. */
  counts: LineCounts
  /** What the person has typed for the agent. */
  reason: string
  /** Why it cannot be accepted as it stands. */
  obstacle?: string
  /** It was merged onto files that changed while it waited. */
  rebased: boolean
}

export interface LineComment {
  id: string
  /** In a notebook: `line` is then a line of this cell. */
  cellId?: string
  /** A side of the diff as it is shown now. The core moves a comment along with its line. */
  side: 'old' | 'new'
  line: number
  /** Empty while it is being typed. An empty one is never sent. */
  text: string
  /** The line as it was when the comment was made. */
  quote: string
  /** That line has since been changed or removed. */
  isOutdated?: true
}

/** A row of the file list. Its diff is asked for by itself. */
export interface ReviewedFile {
  /** Stays the same when the file is moved. Two files can have one path, such as one moved onto a deleted one. */
  id: number
  /** Differs whenever `review.diff` would answer differently. */
  version: string
  path: string
  movedFrom?: string
  change: ChangeKind
  /** `unchanged`: nothing is proposed for it any more, and it is listed for its comments. */
  mark: 'kept' | 'partly-kept' | 'rejected' | 'unchanged'
  /** Set when a move, or a change of mode, is proposed. Each can be kept or not apart from the lines. */
  keepsMove?: boolean
  keepsMode?: boolean
  /** The lines that Accept would add and remove. */
  counts: LineCounts
  isTicked: boolean
  /** What is proposed, against when the person last ticked or rejected it, or requested changes. Unset before that. */
  sinceLook?: 'same' | 'changed'
  comments: LineComment[]
  /** Why this file cannot be written. On a card the others can be, once it is rejected. In a draft it stays behind. */
  conflict?: string
  /** Why the person's choices could not all be carried over. It blocks Accept until they tick the file or choose. */
  needsAnotherLook?: string
}

/** Each hunk has a `mark`. The new side shows a rejected hunk as it was proposed, and any other as it is kept. */
export interface ReviewedDiff extends FileDiff {
  version: string
  /** The change alters the file's line ends, and could keep the old ones. */
  canKeepLineEnds: boolean
}

export interface Problem {
  /** From 1: on the new side of the diff for one introduced, on the old side for one fixed. */
  line: number
  message: string
  severity: 'error' | 'warning'
}

export type FileDiagnostics =
  | { state: 'checked'; server: string; introduced: Problem[]; fixed: Problem[] }
  /** A server exists for the language, but was missing, slow or crashed. */
  | { state: 'unavailable'; reason: string }
  /** No server is known for this kind of file. */
  | { state: 'unsupported' }

/** The new errors that what is kept causes in files that it does not change. */
export interface UntouchedErrors {
  errors: { path: string; line: number; message: string }[]
  /** For a draft, of all other files in the languages of the change. For a card, of those that it may concern. */
  checkedCount: number
  fileCount: number
}

const choiceSchema = z.discriminatedUnion('kind', [
  /** Keeping a reworded hunk puts the proposed text back. A hunk that is no longer shown is refused. */
  z.object({ kind: z.literal('hunk'), hunk: z.string(), keep: z.boolean() }),
  z.object({ kind: z.enum(['file', 'move', 'mode']), keep: z.boolean() }),
  z.object({
    kind: z.literal('reword'),
    cellId: z.string().optional(),
    /** The whole text that is to be kept, of the file or of that cell. */
    text: z.string(),
    /** The kept text that the person started from. When that has changed since, the two are merged. */
    base: z.string().optional(),
  }),
  z.object({ kind: z.literal('keep-line-ends') }),
])
export type Choice = z.infer<typeof choiceSchema>

const byId = z.object({ id: z.string() })
const byFile = byId.extend({ file: z.number().int() })

const newCommentSchema = z.object({
  id: z.string().min(1).max(100),
  cellId: z.string().optional(),
  side: z.enum(['old', 'new']),
  line: z.number().int().positive(),
  text: z.string().max(100_000),
})
export type NewComment = z.infer<typeof newCommentSchema>

const decisionSchema = byId.extend({
  revision: z.number().int(),
  verdict: z.enum(['accept', 'reject']),
  /** In place of the stored one. */
  reason: z.string().max(100_000).optional(),
  acceptRestOfTurn: z.boolean().optional(),
})
export type Decision = z.infer<typeof decisionSchema>

/** `id` names a review, but for the last three. */
export const reviewCommands = {
  /** Every card, and the reviews that are open or can be brought back, oldest first. */
  'review.list': command<{ proposals: ProposalSummary[]; reviews: ReviewSummary[] }>()(
    z.object({ conversation: z.string() }),
  ),
  /** The files are sorted by path. */
  'review.open': command<{ review: ReviewSummary; files: ReviewedFile[] }>()(byId),
  'review.diff': command<ReviewedDiff>()(byFile),
  /** From what was proposed at the person's last look to what is proposed now. */
  'review.diffSinceLook': command<FileDiff>()(byFile),
  /** Of what is kept. Both answer when the server has, or has been given up on. Ask again on a timeline entry. */
  'review.diagnostics': command<FileDiagnostics>()(byFile),
  'review.untouchedErrors': command<UntouchedErrors>()(byId),
  'review.choose': command()(byFile.extend({ choice: choiceSchema })),
  /** `version` is the one that was seen. A tick or a comment on another is refused. */
  'review.tick': command()(byFile.extend({ version: z.string(), isTicked: z.boolean() })),
  'review.addComment': command()(byFile.extend({ version: z.string(), comment: newCommentSchema })),
  /** Null removes it. */
  'review.editComment': command()(byFile.extend({ comment: z.string(), text: z.string().max(100_000).nullable() })),
  'review.setReason': command()(byId.extend({ reason: z.string().max(100_000) })),
  'review.decide': command()(decisionSchema),
  /** Brings a rejected change back, with its choices and comments. */
  'review.reopen': command()(byId),
  /** One file of a card that takes no decision: what was written or, where nothing was, what was proposed. */
  'review.proposalDiff': command<FileDiff>()(byId.extend({ path: z.string() })),
  'review.revert': command()(byId),
  'review.openInEditor': command()(z.object({ path: z.string(), line: z.number().int().positive() })),
}

export type ReviewEvent =
  /** A card that is known under another conversation has moved to this one. */
  | { type: 'review.proposal'; proposal: ProposalSummary }
  /** Sent before the command that caused it is answered. `files` are added or replaced, by id. */
  | { type: 'review.changed'; review: ReviewSummary; files: ReviewedFile[]; removed: number[] }
  /** Another process changed the conversation's reviews, or they were rearranged: ask for them again. */
  | { type: 'review.outdated'; conversation: string }
