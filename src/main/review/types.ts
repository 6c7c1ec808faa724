import type { ContentHash } from '../support/hash'
import type { Cause } from '../workspace/types'

export interface FileContent {
  bytes: Buffer
  hash: ContentHash
  /** Permission bits. Unset for a file that is yet to be created. */
  mode?: number
}

export interface DraftFile {
  /** Relative to the project, with `/`, links resolved. */
  path: string
  /** What the tool worked from, the overlay included. Null: no file. */
  before: FileContent | null
  /** Null deletes. */
  after: FileContent | null
  /** On the added half of a move. The deleted half is a file of the same draft. */
  movedFrom?: string
  /** The encoding that Read was given for this file. */
  encoding?: string
}

/** A change that a tool computed. */
export interface Draft {
  callId: string
  tool: string
  files: DraftFile[]
  cause: Cause
  /** It waits on a card in every mode, whatever the allow rules say, and also when it conflicts with the files. */
  needsDecision?: boolean
  /** The call's input, by which a repeat of a staged edit is known. */
  input?: unknown
}

export type ProposalOutcome =
  /** `files` are as written or staged. `report` is for the agent: what the person dropped, changed or said, and new errors. */
  | { kind: 'applied' | 'staged'; files: DraftFile[]; altered: boolean; report: string }
  | { kind: 'rejected'; report: string }
  /** The turn was stopped. The card stays. */
  | { kind: 'awaiting' }
  /** A pending proposal has the same effect. */
  | { kind: 'duplicate'; isStaged: boolean }
  /** A hook refused it, or the write failed. Nothing changed. */
  | { kind: 'failed'; report: string }

/** One conversation's side of review. */
export interface Desk {
  propose(draft: Draft, signal: AbortSignal): Promise<ProposalOutcome>
  /** The batch overlay by path. Null is a staged deletion. */
  staged(): Promise<ReadonlyMap<string, FileContent | null>>
  /** Resolves once nothing is staged. `altered`: not all of it was accepted as it was. Rejects on abort. */
  whenSettled(signal: AbortSignal): Promise<{ altered: boolean }>
  /**
   * What the agent has not heard yet: decisions that no call waited for, and late diagnostics.
   * `markTold` runs in the transaction that logs them.
   */
  untoldNotices(): { texts: string[]; markTold(): void }
  /** Ends "accept the rest of this turn". */
  endTurn(): void
}
