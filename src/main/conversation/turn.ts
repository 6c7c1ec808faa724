// One turn of a conversation's own agent, from the look at the project to the leaving of its folder.
import { once } from 'node:events'
import { compact } from '../agent/loop/compaction'
import { runLoop } from '../agent/loop/loop'
import type { MessageLog } from '../agent/message-log'
import type { Drafting } from '../review/draft/drafting'
import type { WorkFolder } from '../review/work-folder'
import { messageOf } from '../support/errors'
import type { Cause, Workspace } from '../workspace/types'
import type { Conversation } from './conversation'
import { hearingOfErrors } from './draft-errors'
import type { GuestTurns } from './guest-turns'
import { turnOf, type MainAgents } from './main-agent'

const causeOf = (conversation: Conversation): Cause => ({ ...turnOf(conversation), author: 'agent', label: 'Draft' })

export class TurnRunner {
  constructor(
    private readonly workspace: Pick<Workspace, 'sweep'>,
    private readonly drafting: Pick<Drafting, 'drafts' | 'turns' | 'projectTurns' | 'dueChecks' | 'recovered'>,
    private readonly agents: MainAgents,
    private readonly guests: Pick<GuestTurns, 'run'>,
  ) {}

  /** The first request of a conversation has no notices to wait for, so the files are looked at while the model writes. */
  async run(
    conversation: Conversation,
    log: MessageLog,
    { signal, isFirst }: { signal: AbortSignal; isFirst: boolean },
  ): Promise<void> {
    const { id, state } = conversation
    if (!isFirst) await this.#sweep(conversation, signal)
    signal.throwIfAborted()
    if (state.guest) return this.#runGuest(conversation, state.guest.name, signal)
    const hasDraft = this.drafting.drafts.isUnfinished(id)
    if (state.mode === 'draft' || hasDraft)
      return this.#runInDraft(conversation, log, { signal, isNew: isFirst && !hasDraft })

    let sweeping: Promise<void> | undefined
    const swept = (): Promise<void> => (sweeping ??= this.#sweep(conversation, signal))
    const folder = this.#projectFolderOf(conversation)
    try {
      const agent = await this.agents.forTurn(conversation, log, folder, signal)
      await runLoop(isFirst ? { ...agent, onReplyStart: () => void swept(), beforeCalls: swept } : agent)
    } finally {
      await Promise.all([sweeping, folder.leave()])
    }
  }

  /** It runs no tool, so it needs no draft's folder. */
  async compact(conversation: Conversation, log: MessageLog, signal: AbortSignal): Promise<void> {
    const folder = this.#projectFolderOf(conversation)
    await compact(await this.agents.forTurn(conversation, log, folder, signal)).finally(folder.leave)
  }

  async #runInDraft(
    conversation: Conversation,
    log: MessageLog,
    { signal, isNew }: { signal: AbortSignal; isNew: boolean },
  ): Promise<void> {
    const { turns, recovered } = this.drafting
    const cause = causeOf(conversation)
    await recovered
    const holdOptions = { signal, onProgress: conversation.showCopying }
    const coming = isNew ? await turns.inEmptyDraft(conversation.id, cause, holdOptions) : undefined
    const folder = coming ?? (await turns.inDraft(conversation.id, cause, holdOptions))
    try {
      const agent = await this.agents.forTurn(conversation, log, folder, signal)
      await runLoop(hearingOfErrors({ ...agent, beforeCalls: coming?.ready }))
    } finally {
      await folder.leave()
    }
    await this.#startChecks(folder)
  }

  async #runGuest(conversation: Conversation, guest: string, signal: AbortSignal): Promise<void> {
    const { turns, recovered } = this.drafting
    await recovered
    const folder = await turns.inDraft(conversation.id, causeOf(conversation), {
      signal,
      onProgress: conversation.showCopying,
    })
    await this.guests.run(conversation, guest, folder, signal).finally(folder.leave)
    await this.#startChecks(folder)
  }

  /** A check runs what the agent wrote, so without a sandbox it waits for the person to start it. */
  async #startChecks(folder: WorkFolder): Promise<void> {
    if (folder.draft !== undefined && (await folder.sandbox())) this.drafting.dueChecks.start(folder.draft)
  }

  #projectFolderOf({ id, review, showCopying }: Conversation): WorkFolder {
    return this.drafting.projectTurns.enter(id, review, showCopying)
  }

  /** Brings the timeline up to date. Stop ends the wait, and a failure is said but ends nothing. */
  async #sweep(conversation: Conversation, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return
    const stopped = once(signal, 'abort')
    const failure = this.workspace.sweep().then(
      () => undefined,
      (error: unknown) =>
        `Stet could not check the project for changes, so the timeline may be behind: ${messageOf(error)}`,
    )
    const problem = await Promise.race([failure, stopped])
    if (typeof problem === 'string') conversation.say('info', problem)
  }
}
