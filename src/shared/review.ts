import { z } from 'zod'
import { command } from './command'
import type { ChangeKind, FileDiff } from './diff'

export type ProposalStatus =
  /** On its card, with the agent waiting or gone. */
  | 'waiting'
  /** In the batch overlay. */
  | 'staged'
  | 'applied'
  | 'rejected'
  | 'reverted'
  | 'failed'

export interface ProposalSummary {
  id: string
  conversation: string
  /** The tool call that made it. */
  callId: string
  tool: string
  /** Goes up whenever what the card shows changes. */
  revision: number
  status: ProposalStatus
  files: { path: string; change: ChangeKind; movedFrom?: string }[]
  /** Why it cannot be accepted as it is. */
  conflict?: string
  /** It was merged onto a file that changed while it waited. */
  rebased: boolean
  /** In words: what the person dropped, changed or said, or why the write failed. */
  remark?: string
  /** The timeline entry, once applied. */
  entry?: number
}

export interface ProposedFile extends FileDiff {
  /** The proposal changes the file's line ends, and could keep the old ones. */
  canKeepLineEnds: boolean
  /** Why this file cannot be accepted. The others can, when it is among `rejectedFiles`. */
  conflict?: string
}

export interface Problem {
  /** From 1: in the new text for one introduced, in the old text for one fixed. */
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

/** All staged edits of a conversation, as one diff from the disk for each file. */
export interface BatchView {
  revision: string
  files: ProposedFile[]
}

const commentSchema = z.object({
  path: z.string(),
  /** In a notebook: `line` is then a line of this cell. */
  cellId: z.string().optional(),
  side: z.enum(['old', 'new']),
  line: z.number().int().positive(),
  text: z.string().min(1),
})
export type LineComment = z.infer<typeof commentSchema>

/** Whatever is not named here is accepted as proposed. */
const selectionSchema = z.object({
  rejectedHunks: z.array(z.string()).default([]),
  rejectedFiles: z.array(z.string()).default([]),
  comments: z.array(commentSchema).default([]),
  reason: z.string().optional(),
})

const decisionSchema = selectionSchema.extend({ verdict: z.enum(['accept', 'reject']) })
export type Decision = z.output<typeof decisionSchema>

const amendmentSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('text'),
    path: z.string(),
    cellId: z.string().optional(),
    /** The whole new text view of the file or, with `cellId`, the source of that cell. */
    text: z.string(),
    /** What the person started from. When the proposed text has changed since, the two are merged. */
    base: z.string().optional(),
  }),
  z.object({ kind: z.literal('keep-line-ends'), path: z.string() }),
])
export type Amendment = z.infer<typeof amendmentSchema>

const proposalRevision = z.object({ id: z.string(), revision: z.number().int() })
const batchRevision = z.object({ conversation: z.string(), revision: z.string() })

export const reviewCommands = {
  'review.list': command<ProposalSummary[]>()(z.object({ conversation: z.string() })),
  /** Once applied, what was written. Refused when history no longer holds the contents. */
  'review.files': command<{ revision: number; files: ProposedFile[] }>()(z.object({ id: z.string() })),
  /** Answers when the server has, or has been given up on. */
  'review.diagnostics': command<FileDiagnostics>()(z.object({ id: z.string(), path: z.string() })),
  /** Makes a new revision, so that the person sees the bytes before accepting them. */
  'review.amend': command()(proposalRevision.extend({ amendment: amendmentSchema })),
  'review.decide': command()(
    proposalRevision.extend({ decision: decisionSchema, acceptRestOfTurn: z.boolean().default(false) }),
  ),
  'review.revert': command()(z.object({ id: z.string() })),
  'review.batch': command<BatchView>()(z.object({ conversation: z.string() })),
  'review.batchDiagnostics': command<FileDiagnostics>()(z.object({ conversation: z.string(), path: z.string() })),
  'review.amendBatch': command()(batchRevision.extend({ amendment: amendmentSchema })),
  'review.decideBatch': command()(batchRevision.extend({ decision: decisionSchema })),
  'review.openInEditor': command()(z.object({ path: z.string(), line: z.number().int().positive() })),
}

export type ReviewEvent = { type: 'review.proposal'; proposal: ProposalSummary }
