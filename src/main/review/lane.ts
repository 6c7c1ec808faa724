import pLimit from 'p-limit'
import type { ReviewMode } from '../../shared/settings-schema'
import type { ProposalOutcome } from './types'

/** What one conversation's review holds in memory. */
export class Lane {
  /** Whatever changes the conversation's proposals runs here, one thing at a time. */
  readonly inOrder = pLimit(1)
  /** The tool calls that wait for a decision, by proposal. */
  readonly waiters = new Map<string, (outcome: ProposalOutcome) => void>()
  /** Goes up whenever a staged edit is rejected, changed or set aside. */
  alterations = 0
  turn = newTurn()
}

interface Turn {
  /** Its cards, each with the mode that it was made in. */
  cards: Map<string, ReviewMode>
  /** The rest of the turn is accepted for as long as the conversation stays in this mode. */
  acceptedIn?: ReviewMode
  /** The overlay has been compared with the disk. */
  isRefreshed: boolean
}

export const newTurn = (): Turn => ({ cards: new Map(), isRefreshed: false })
