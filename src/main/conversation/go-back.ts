import { randomUUID } from 'node:crypto'
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import type { Item, Prompt } from '../../shared/conversation'
import type { RestorePreview } from '../../shared/timeline'
import { hiddenBy } from '../permissions/path-rules'
import type { Reviews } from '../review/reviews'
import type { ProjectSettings } from '../settings/types'
import type { Database } from '../store/store'
import { UserError } from '../support/errors'
import type { Workspace } from '../workspace/types'
import type { Conversation } from './conversation'
import { readConversation, writeConversation, type StoredConversation } from './log/state'
import { copyLog, cutLog } from './log/stored-log'
import type { Anchor } from './log/transcript'
import type { Summaries } from './summaries'
import { cappedList, firstLine } from '../agent/text'

export interface GoBackRequest {
  item: string
  what: 'files' | 'conversation' | 'both'
  /** From the preview. */
  token?: string
  /** Undo only these files. */
  paths?: string[]
  discardsUnstored?: boolean
}

export interface GoBackPreview {
  entries: number[]
  preview: RestorePreview
}

interface Point {
  item: string
  prompt: Prompt
  anchor: Anchor
  /** What the conversation has changed since, and is not undone yet. */
  entries: number[]
}

const callsIn = (items: Item[]): string[] => items.flatMap((item) => (item.kind === 'tool' ? [item.id] : []))

export class GoingBack {
  constructor(
    private readonly db: Database,
    private readonly workspace: Pick<Workspace, 'timeline' | 'views' | 'latestEntryId' | 'previewRestore' | 'restore'>,
    private readonly reviews: Pick<Reviews, 'drafting' | 'putDraftBack' | 'reassign'>,
    private readonly settings: ProjectSettings,
    private readonly summaries: Summaries,
  ) {}

  async preview(conversation: Conversation, item: string): Promise<GoBackPreview | null> {
    const { entries } = this.#pointOf(conversation, item)
    if (entries.length === 0) return null
    return { entries, preview: await this.workspace.previewRestore({ kind: 'undo', entries, toMessage: true }) }
  }

  /** The files come first, so that a refusal leaves the conversation as it was. No turn may be running. */
  async goBack(conversation: Conversation, request: GoBackRequest): Promise<Prompt | null> {
    const { what, token, paths, discardsUnstored } = request
    const point = this.#pointOf(conversation, request.item)
    const { entries } = point
    if (what !== 'conversation' && entries.length > 0) {
      const label = `Go back to “${firstLine(point.prompt.text, 60)}”`
      await this.workspace.restore(
        { kind: 'undo', entries, toMessage: true, paths, discardsUnstored },
        { token, label },
      )
    }
    if (what === 'files') {
      // Stet's own agent hears of each file that it has read.
      if (conversation.state.guest) {
        const message = firstLine(point.prompt.text, 200)
        conversation.addNote(`The person put the files back as they were before their message “${message}”.`)
      }
      await this.#putDraftBack(conversation, point.item, callsIn(conversation.transcript.from(point.item)))
      return null
    }

    await this.#branch(conversation, point, what === 'both')
    if (what === 'conversation' && this.reviews.drafting.checkpoints.changedSince(conversation.id, point.item) > 0) {
      conversation.addNote(
        'The person went back to this point of the conversation, and kept later changes in your draft.',
      )
    }
    await this.#noteKeptFiles(conversation, point.anchor.entry)
    return point.prompt
  }

  #pointOf({ id, transcript }: Conversation, item: string): Point {
    const message = transcript.get(item)
    const anchor = transcript.anchorOf(item)
    if (message?.kind !== 'user' || !anchor) throw new UserError('That message is no longer in this conversation.')
    // An earlier branch has its messages from the conversation that it was part of, and its turns go by those.
    const turns = transcript.from(item).flatMap((each) => (each.kind === 'user' ? [each.id] : []))
    const found = [{ conversation: id }, { turns }].flatMap((filter) =>
      this.workspace.timeline.entries({ ...filter, after: anchor.entry }, { fileLimit: 0 }),
    )
    const entries = [...new Set(found.flatMap(({ id, undoneBy }) => (undoneBy ? [] : [id])))].sort((a, b) => a - b)
    return { item, prompt: { text: message.text, images: message.images }, anchor, entries }
  }

  #putDraftBack({ id }: Conversation, message: string, callIds: string[], branch?: string): Promise<void> {
    const cause = { conversation: id, author: 'agent', label: 'Draft' } as const
    return this.reviews.putDraftBack({ conversation: id, message, callIds, cause, branch })
  }

  /** The whole conversation as it stands lives on under a new id, and this one loses its tail. */
  async #branch(conversation: Conversation, { item, anchor }: Point, withDraft: boolean): Promise<void> {
    const { id, transcript, outbox } = conversation
    const { db } = this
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
      // A guest's session cannot be cut, so it stays with the branch.
      const guest = state.guest && { name: state.guest.name, choices: state.guest.choices }
      conversation.update({ notes: [], turn: undefined, retryItem: undefined, guest }, { isNews: true })
    })
    conversation.reads.clear()
    const calls = callsIn(tail)
    if (withDraft) await this.#putDraftBack(conversation, item, calls, abandoned.id)
    await this.reviews.reassign(calls, id, abandoned.id)
    conversation.update({ usage: { ...state.usage, contextTokens: (await conversation.loadLog()).tokens } })
    this.summaries.publish(abandoned)
    conversation.publishSummary()
  }

  /** The agent forgets what it did and heard on the abandoned branch, so it is told all that differs from then. */
  async #noteKeptFiles(conversation: Conversation, entry: number): Promise<void> {
    const { workspace, settings } = this
    const isHidden = hiddenBy(settings.current())
    const files = workspace.latestEntryId() > entry ? await workspace.views.filesSince(entry + 1) : []
    const kept = files.flatMap(({ path, change }) => (isHidden(path) ? [] : [`${path}: ${change}`]))
    if (kept.length === 0) return
    conversation.addNote(
      `The person went back to this point of the conversation, and kept later changes to these files:\n${cappedList(kept)}`,
    )
  }
}
