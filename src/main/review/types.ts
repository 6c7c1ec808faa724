import type { ContentBytes } from '../history/file-content'
import type { Change } from '../history/file-state'
import type { Cause } from '../workspace/types'

/** A change that a tool or a command computed. */
export interface Proposal {
  callId: string
  tool: string
  /** `before` is what it worked from. */
  changes: Change[]
  /** Of both sides, as far as history may lack them. */
  bytes?: ContentBytes
  /** The encoding that Read was given for the file. */
  encoding?: string
  cause: Cause
  /** It waits on a card in every mode, whatever the allow rules say, and also when it conflicts with the files. */
  needsDecision?: boolean
  /** It cannot be redone as an edit can, so it waits on a card where it would fail. */
  isFinishedWork?: boolean
  skipsHooks?: boolean
  /** The call's input, by which a repeat of an edit in a draft is known. */
  input?: unknown
}

export type ProposalOutcome =
  /** `changes` are as written, to the project or, when staged, to the draft. `report` is for the agent: what the person dropped, changed or said. */
  | { kind: 'applied' | 'staged'; changes: Change[]; altered: boolean; report: string }
  | { kind: 'rejected'; report: string }
  /** The turn was stopped. The card stays. */
  | { kind: 'awaiting' }
  /** A pending proposal has the same effect. */
  | { kind: 'duplicate'; isStaged: boolean }
  /** A hook refused it, or the write failed. Nothing changed. */
  | { kind: 'failed'; report: string }

/** One conversation's side of review, for changes to the project itself. */
export interface ConversationReview {
  /** Without a signal it does not wait for a decision. */
  propose(proposal: Proposal, signal?: AbortSignal): Promise<ProposalOutcome>
  /** Gives a server a moment to say whether errors that were seen in the agent's edits are still there. */
  confirmErrors(signal: AbortSignal): Promise<void>
  /** Decisions that no call waited for, and new errors. `markTold` belongs in the transaction that logs them. */
  untoldNotices(): { texts: string[]; markTold(): void }
  /** Interrupts the hooks of an Accept that is under way. */
  stopHooks(): void
  /** Ends "accept the rest of this turn". */
  endTurn(): void
}
