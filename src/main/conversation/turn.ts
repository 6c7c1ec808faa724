// One turn of a conversation's own agent, from the look at the project to the leaving of its folder.
import { once } from 'node:events'
import { compact } from '../agent/loop/compaction'
import { runLoop } from '../agent/loop/loop'
import type { MessageLog } from '../agent/message-log'
import type { WorkFolder } from '../review/work-folder'
import { messageOf } from '../support/errors'
import type { Conversation } from './conversation'
import { hearingOfErrors } from './draft-errors'
import { mainAgentOf, turnOf } from './main-agent'

/** Brings the timeline up to date. Stop ends the wait, and a failure is said but ends nothing. */
async function sweep(conversation: Conversation, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return
  const stopped = once(signal, 'abort')
  const failure = conversation.services.workspace.sweep().then(
    () => undefined,
    (error: unknown) =>
      `Stet could not check the project for changes, so the timeline may be behind: ${messageOf(error)}`,
  )
  const problem = await Promise.race([failure, stopped])
  if (typeof problem === 'string') conversation.say('info', problem)
}

const projectFolderOf = (conversation: Conversation): WorkFolder =>
  conversation.services.reviews.drafting.turns.onProject(conversation.id, conversation.review, conversation.showCopying)

async function runInDraft(conversation: Conversation, log: MessageLog, signal: AbortSignal): Promise<void> {
  const { turns, dueChecks, recovered } = conversation.services.reviews.drafting
  const cause = { ...turnOf(conversation), author: 'agent', label: 'Draft' } as const
  await recovered
  const folder = await turns.inDraft(conversation.id, cause, { signal, onProgress: conversation.showCopying })
  try {
    conversation.setActivity({ kind: 'working' })
    await runLoop(hearingOfErrors(await mainAgentOf(conversation, log, folder, signal)))
  } finally {
    await folder.leave()
  }
  // A check runs what the agent wrote, so without a sandbox it waits for the person to start it.
  if (folder.draft !== undefined && (await folder.sandbox())) dueChecks.start(folder.draft)
}

/** The first request of a conversation has no notices to wait for, so there the sweep runs while the model writes. */
export async function runTurn(
  conversation: Conversation,
  log: MessageLog,
  { signal, isFirst }: { signal: AbortSignal; isFirst: boolean },
): Promise<void> {
  const { id, state, services } = conversation
  if (!isFirst) await sweep(conversation, signal)
  signal.throwIfAborted()
  if (state.mode === 'draft' || services.reviews.drafting.drafts.isUnfinished(id))
    return runInDraft(conversation, log, signal)

  let sweeping: Promise<void> | undefined
  const swept = (): Promise<void> => (sweeping ??= sweep(conversation, signal))
  const folder = projectFolderOf(conversation)
  try {
    const agent = await mainAgentOf(conversation, log, folder, signal)
    await runLoop(isFirst ? { ...agent, onReplyStart: () => void swept(), beforeCalls: swept } : agent)
  } finally {
    await Promise.all([sweeping, folder.leave()])
  }
}

/** It runs no tool, so it needs no draft's folder. */
export async function runCompaction(conversation: Conversation, log: MessageLog, signal: AbortSignal): Promise<void> {
  const folder = projectFolderOf(conversation)
  await compact(await mainAgentOf(conversation, log, folder, signal)).finally(folder.leave)
}
