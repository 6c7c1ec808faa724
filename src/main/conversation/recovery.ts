import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { ToolItem } from '../../shared/conversation'
import { resultOfOutcome } from '../tools/files/offer'
import type { ToolResult } from '../tools/types'
import type { Conversation } from './conversation'
import type { MessageLog } from '../agent/message-log'
import { loadLog } from './log/stored-log'
import { finishedItem, resultBlockOf } from '../agent/loop/calls'

const INTERRUPTED =
  'The turn was interrupted before this call finished. It may have run in part or not at all: check before you repeat it.'

/** Ends the calls that a turn left running and gives the model their results, without which no request is accepted. */
export function closeOpenCalls(conversation: Conversation, log: MessageLog): void {
  const { id, services, transcript, state } = conversation
  function resultFor(callId: string): ToolResult {
    const outcome = services.reviews.outcomeOfCall(id, callId)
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
    const result = item?.kind === 'tool' ? { content: item.text, isError: item.status === 'error' } : resultFor(call.id)
    return resultBlockOf(call.id, result)
  })
  // These results come from the items, which hold only part of a long one.
  if (results.length > 0) conversation.reads.clear()
  log.addUser(results)
}

/** Mends a conversation whose process died in the middle of a turn. */
export async function recover(conversation: Conversation): Promise<void> {
  const { store, reviews } = conversation.services
  await reviews.drafting.recovered
  await reviews.drafting.subDrafts.rescue(conversation.id, conversation.review)
  closeOpenCalls(conversation, await loadLog(store.db, conversation.id))
  // Format 1 gave sub-agents git worktrees, and their work is only there.
  const worktrees = join(store.folder, 'worktrees')
  if (existsSync(worktrees) && readdirSync(worktrees).length > 0) {
    conversation.say('info', `An earlier version of Stet left a sub-agent's unfinished files in ${worktrees}.`)
  }
  conversation.say('error', 'Stet closed before this turn was finished.', {})
  conversation.update({ isMidTurn: false })
  conversation.publishSummary()
}
