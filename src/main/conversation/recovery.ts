import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { ToolItem } from '../../shared/conversation'
import type { Reviews } from '../review/reviews'
import { resultOfOutcome } from '../tools/files/offer'
import type { ToolResult } from '../tools/types'
import type { Conversation } from './conversation'
import type { MessageLog } from '../agent/message-log'
import { finishedItem, resultBlockOf } from '../agent/loop/calls'

const INTERRUPTED =
  'The turn was interrupted before this call finished. It may have run in part or not at all: check before you repeat it.'

export class Recovery {
  constructor(
    private readonly reviews: Pick<Reviews, 'drafting' | 'outcomeOfCall'>,
    private readonly storeFolder: string,
  ) {}

  /** Ends the calls that a turn left running and gives the model their results, without which no request is accepted. */
  closeOpenCalls(conversation: Conversation, log: MessageLog): void {
    const { id, transcript, state } = conversation
    const resultFor = (callId: string): ToolResult => {
      const outcome = this.reviews.outcomeOfCall(id, callId)
      return outcome
        ? resultOfOutcome(outcome, outcome.kind === 'applied' ? 'Applied.' : '')
        : { content: INTERRUPTED, isError: true }
    }
    const isRunning = (item: { kind: string }): item is ToolItem => 'status' in item && item.status === 'running'

    for (const item of transcript.from(state.turn ?? '').filter(isRunning)) {
      transcript.put(finishedItem(item, resultFor(item.id)))
    }
    const results = log.openCalls.map((call) => {
      const item = transcript.get(call.id)
      const result =
        item?.kind === 'tool' ? { content: item.text, isError: item.status === 'error' } : resultFor(call.id)
      return resultBlockOf(call.id, result)
    })
    // These results come from the items, which hold only part of a long one.
    if (results.length > 0) conversation.reads.clear()
    log.addUser(results)
  }

  /** Mends a conversation whose process died in the middle of a turn. */
  async recover(conversation: Conversation): Promise<void> {
    const { drafting } = this.reviews
    await drafting.recovered
    await drafting.subDrafts.rescue(conversation.id, conversation.review)
    this.closeOpenCalls(conversation, await conversation.loadLog())
    // Format 1 gave sub-agents git worktrees, and their work is only there.
    const worktrees = join(this.storeFolder, 'worktrees')
    if (existsSync(worktrees) && readdirSync(worktrees).length > 0) {
      conversation.say('info', `An earlier version of Stet left a sub-agent's unfinished files in ${worktrees}.`)
    }
    conversation.say('error', 'Stet closed before this turn was finished.', {})
    conversation.update({ isMidTurn: false })
    conversation.publishSummary()
  }
}
