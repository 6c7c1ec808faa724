// What is stored of a review and of a card. They are stored as JSON, so their shapes are part of the format.
import type { ReviewSummary } from '../../shared/review'
import type { Change } from '../history/file-state'
import type { Cause } from '../workspace/types'

/** `applied` is never what decides: a review is applied exactly when the timeline has an entry with its id as tag. */
export type ReviewStatus = 'open' | 'applied' | 'rejected' | 'failed' | 'cancelled-out'

export interface Review {
  id: string
  conversation: string
  /** A sub-draft is a sub-agent's own, which nobody is shown until it is handed back. */
  kind: ReviewSummary['kind'] | 'sub-draft'
  status: ReviewStatus
  /** Counts every save, so that a process can tell whether another has been here. */
  saves: number
  revision: number
  /** The number that the next file gets. */
  nextFile: number
  /** Of its latest call. */
  cause: Cause
  reason: string
  rebased: boolean
  /** The hooks before a write have seen exactly what was proposed. */
  passedHooks: boolean
  /** It was made in a copy, where the hooks ran as it was made. */
  skipsHooks?: boolean
  /** Of a draft: the ignored paths that commands made in it. */
  leftovers?: string[]
  /** Of a draft: the review under which some of its files are being applied. */
  applyingPart?: string
  /** Of a sub-draft: its Agent call, and the draft that the call was made in. */
  handsBackTo?: { callId: string; draft?: string }
  /** Written down before the files are, so that it is there whenever the entry is. */
  decision?: Verdict
}

export interface Verdict {
  /** Something was dropped or reworded. */
  isAltered: boolean
  /** For the agent: what was dropped, reworded and said. */
  report: string
  /** The same for the card, in short. */
  remark: string
  /** What the change was, such as "Edit of src/a.ts". */
  subject: string
  acceptsRestOfTurn?: boolean
}

/** One call's part in a review. */
export interface Card {
  id: string
  conversation: string
  callId: string
  tool: string
  review: string
  label: string
  changes: Change[]
  /** The review's file for each of `filesOfChanges(changes)`. */
  files: number[]
  encoding?: string
  /** How much of it the review's kept state held when it was decided. Unset: all. */
  share?: 'part' | 'rejected' | 'cancelled-out'
  /** The paths, as it proposed them, of the files in which all of its change was rejected. */
  rejectedPaths?: string[]
  /** The tag of the entry that took its part of a draft back. */
  revertTag?: string
}
