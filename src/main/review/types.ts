import type { ContentBytes } from '../history/file-content'
import type { Change, FileState } from '../history/file-state'
import type { Cause } from '../workspace/types'

/** A change that a tool or a command computed. */
export interface Proposal {
  callId: string
  tool: string
  /** `before` is what it worked from, staged edits included. */
  changes: Change[]
  /** Of both sides, as far as history may lack them. */
  bytes?: ContentBytes
  /** The encoding that Read was given for the file. */
  encoding?: string
  cause: Cause
  /** It waits on a card in every mode, whatever the allow rules say, and also when it conflicts with the files. */
  needsDecision?: boolean
  /** The call's input, by which a repeat of a staged edit is known. */
  input?: unknown
}

export type ProposalOutcome =
  /** `changes` are as written or staged. `report` is for the agent: what the person dropped, changed or said, and new errors. */
  | { kind: 'applied' | 'staged'; changes: Change[]; altered: boolean; report: string }
  | { kind: 'rejected'; report: string }
  /** The turn was stopped. The card stays. */
  | { kind: 'awaiting' }
  /** A pending proposal has the same effect. */
  | { kind: 'duplicate'; isStaged: boolean }
  /** A hook refused it, or the write failed. Nothing changed. */
  | { kind: 'failed'; report: string }

/** One conversation's side of review. */
export interface ConversationReview {
  propose(proposal: Proposal, signal: AbortSignal): Promise<ProposalOutcome>
  /** What the agent sees in place of the project's files, by path. Null is a staged deletion. */
  staged(): Promise<ReadonlyMap<string, FileState>>
  /** Resolves once nothing is staged. `altered`: not all of it was accepted as it was. Rejects on abort. */
  whenSettled(signal: AbortSignal): Promise<{ altered: boolean }>
  /** Decisions that no call waited for, and late diagnostics. `markTold` belongs in the transaction that logs them. */
  untoldNotices(): { texts: string[]; markTold(): void }
  /** Ends "accept the rest of this turn". */
  endTurn(): void
}
