import { randomUUID } from 'node:crypto'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import type { Item, Prompt } from '../../shared/conversation'
import type { EntrySummary, RestorePreview } from '../../shared/timeline'
import { denyMatcher } from '../permissions/path-rules'
import { UserError } from '../support/errors'
import { summaryOf, type Conversation } from './conversation'
import { readConversation, writeConversation, type StoredConversation } from './log/state'
import { copyLog, cutLog, loadLog } from './log/stored-log'
import type { Anchor } from './log/transcript'
import { cappedList, firstLine } from '../agent/text'

export interface GoBackRequest {
  item: string
  what: 'files' | 'conversation' | 'both'
  /** From the preview. */
  token?: string
  /** Undo only these files. */
  paths?: string[]
}

interface Point {
  item: string
  prompt: Prompt
  anchor: Anchor
  /** What the conversation has changed since. The person's own work is in other entries. */
  entries: EntrySummary[]
}

function pointOf({ id, transcript, services }: Conversation, item: string): Point {
  const message = transcript.get(item)
  const anchor = transcript.anchorOf(item)
  if (message?.kind !== 'user' || !anchor) throw new UserError('That message is no longer in this conversation.')
  const entries = services.workspace.entriesAfter(anchor.entry, { conversation: id })
  return { item, prompt: { text: message.text, images: message.images }, anchor, entries }
}

export async function previewGoBack(
  conversation: Conversation,
  item: string,
): Promise<{ entries: number[]; preview: RestorePreview } | null> {
  const entries = pointOf(conversation, item).entries.map(({ id }) => id)
  if (entries.length === 0) return null
  return { entries, preview: await conversation.services.workspace.previewRestore({ kind: 'undo', entries }) }
}

const callsIn = (items: Item[]): string[] => items.flatMap((item) => (item.kind === 'tool' ? [item.id] : []))

function putDraftBack(
  { id, services }: Conversation,
  message: string,
  callIds: string[],
  branch?: string,
): Promise<void> {
  const cause = { conversation: id, author: 'agent', label: 'Draft' } as const
  return services.reviews.putDraftBack({ conversation: id, message, callIds, cause, branch })
}

/** The whole conversation as it stands lives on under a new id, and this one loses its tail. */
async function branch(conversation: Conversation, { item, anchor }: Point, withDraft: boolean): Promise<void> {
  const { id, services, transcript, outbox } = conversation
  const { db } = services.store
  const { updatedAt, state } = readConversation(db, id)
  const title = `${conversation.summary().title} (earlier branch)`
  const abandoned: StoredConversation = {
    id: randomUUID(),
    updatedAt: new Date(Date.parse(updatedAt) - 1).toISOString(),
    state: { ...state, title, lastOwner: undefined },
  }
  db.transaction(() => {
    writeConversation(db, abandoned)
    copyLog(db, id, abandoned.id)
    transcript.copyTo(abandoned.id)
  })
  // A long conversation is too much for one go. A crash in between leaves a spare copy, and loses nothing.
  await yieldToOthers()
  const tail = transcript.from(item).filter((each) => each.kind !== 'notice' || each.delivered)
  await yieldToOthers()

  db.transaction(() => {
    cutLog(db, id, anchor.log)
    // Earlier ways back stay where they can be seen.
    transcript.remove(tail.flatMap((each) => (each.kind === 'branch' ? [] : [each.id])))
    transcript.put({ kind: 'branch', id: randomUUID(), abandoned: abandoned.id })
    for (const each of tail) if (each.kind === 'user') outbox.remove(each.id)
    conversation.update({ notes: [], turn: undefined, retryItem: undefined }, { isNews: true })
  })
  conversation.reads.clear()
  const calls = callsIn(tail)
  if (withDraft) await putDraftBack(conversation, item, calls, abandoned.id)
  await services.reviews.reassign(calls, id, abandoned.id)
  conversation.update({ usage: { ...state.usage, contextTokens: (await loadLog(db, id)).tokens } })
  services.publish({ type: 'conversation.changed', summary: summaryOf(services, abandoned) })
  conversation.publishSummary()
}

/** The agent forgets what it did on the abandoned branch, so it is told which of that is still on disk. */
function noteKeptFiles(conversation: Conversation, paths: string[]): void {
  const denyingRule = denyMatcher(conversation.services.settings.current(), 'read')
  const kept = [...new Set(paths)].filter((path) => !denyingRule(path))
  if (kept.length === 0) return
  conversation.addNote(
    `The person went back to this point of the conversation, and kept later changes to these files:\n${cappedList(kept)}`,
  )
}

/** The files come first, so that a refusal leaves the conversation as it was. No turn may be running. */
export async function goBack(conversation: Conversation, request: GoBackRequest): Promise<Prompt | null> {
  const { what, token, paths } = request
  const point = pointOf(conversation, request.item)
  const entries = point.entries.map(({ id }) => id)
  if (what !== 'conversation' && entries.length > 0) {
    const label = `Go back to “${firstLine(point.prompt.text, 60)}”`
    await conversation.services.workspace.restore({ kind: 'undo', entries, paths }, { token, label })
  }
  if (what === 'files') {
    await putDraftBack(conversation, point.item, callsIn(conversation.transcript.from(point.item)))
    return null
  }

  await branch(conversation, point, what === 'both')
  if (
    what === 'conversation' &&
    conversation.services.reviews.drafting.checkpoints.changedSince(conversation.id, point.item) > 0
  ) {
    conversation.addNote(
      'The person went back to this point of the conversation, and kept later changes in your draft.',
    )
  }
  const changed = point.entries.flatMap(({ files }) => files.map(({ path }) => path))
  noteKeptFiles(conversation, what === 'both' ? changed.filter((path) => paths && !paths.includes(path)) : changed)
  return point.prompt
}
