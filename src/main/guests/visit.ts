// One turn of a guest's in a draft: what it sends is shown, what it asks is answered, and what it changes is collected.
import { randomUUID } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import type {
  ContentBlock,
  CreateElicitationRequest,
  CreateElicitationResponse,
  McpServer,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionNotification,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk'
import type { Activity } from '../../shared/conversation'
import type { GuestOption } from '../../shared/guest'
import type { TranscriptWriter } from '../agent/loop/agent'
import { firstLine } from '../agent/text'
import type { ConversationPermissions } from '../permissions/conversation-permissions'
import type { DraftWorkFolder, GuestPlace } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import type { Report } from '../support/errors'
import type { Cause } from '../workspace/types'
import { commandOf, isLookup, titleOf } from './calls'
import { planOf } from './dialects'
import { readForm } from './forms'
import type { Guest } from './guest'
import { GuestCalls, type GuestCall } from './guest-calls'
import { GuestLeave } from './guest-leave'
import { GuestWords } from './guest-words'
import { configOptionsSchema, withListed, withMode } from './options'
import { GuestSession } from './session'
import { GuestSilence } from './silence'

const MOST_CHARACTERS = 4_000_000
/** opencode's question about a tool can overtake that tool's input. */
const LATE_INPUT_MS = 200

/** What the conversation hears of a visit, beside its items. */
export interface VisitListener {
  setActivity(activity: Activity): void
  /** The guest has begun to answer, so it has the prompt. */
  promptTaken(): void
  /** The guest changed them itself. */
  optionsChanged(options: GuestOption[], before: GuestOption[]): void
  contextChanged(context: { used: number; size: number }): void
  /** The protocol's "no" carries no words, so the guest has not heard why. */
  refused(what: string, why: { report: string; reason?: string }): void
}

export interface VisitOptions {
  guest: Guest
  folder: Pick<DraftWorkFolder, 'admitGuest'>
  servers: McpServer[]
  projectRoot: string
  turn: Omit<Cause, 'author' | 'label'>
  view: TranscriptWriter
  permissions: ConversationPermissions
  settings: ProjectSettings
  listener: VisitListener
  signal: AbortSignal
  report: Report
}

export class Visit {
  readonly place: GuestPlace
  readonly #calls: GuestCalls
  readonly #words: GuestWords
  readonly #leave: GuestLeave
  readonly #silence: GuestSilence
  #session: GuestSession | undefined
  /** Set while a prompt is being answered. At other times a guest only replays its history. */
  #answering: AbortController | undefined
  #openQuestions = 0
  #hasSentNonsense = false
  /** Follows each finished call with a look at the files, one after the other. */
  #looking: Promise<void> = Promise.resolve()

  constructor(private readonly options: VisitOptions) {
    const { guest, folder, servers, projectRoot, turn, view, permissions, settings, listener } = options
    const withProjectPaths = (text: string): string => text.replaceAll(this.place.cwd, () => projectRoot)
    this.#calls = new GuestCalls(view, projectRoot, withProjectPaths, turn)
    this.#words = new GuestWords(view, withProjectPaths)
    this.place = folder.admitGuest(this.#calls.originOf)
    this.#leave = new GuestLeave(
      guest,
      servers.map(({ name }) => name),
      this.place,
      permissions,
      settings,
    )
    this.#silence = new GuestSilence(listener.setActivity)
  }

  async start(): Promise<GuestSession> {
    this.#session = await GuestSession.start(this.options.guest, this.place, this.options.servers, {
      heard: () => this.#listenForSilence(),
      heardNonsense: () => this.#heardNonsense(),
      updated: (notification) => this.#updated(notification),
      askedLeave: (request, signal) => this.#askedLeave(request, signal),
      askedForm: (request, signal) => this.#askedForm(request, signal),
    })
    return this.#session
  }

  /** Gives the guest's reason for ending, once its changes are in the draft. */
  async prompt(session: GuestSession, blocks: ContentBlock[]): Promise<string> {
    const answering = (this.#answering = new AbortController())
    this.#listenForSilence()
    try {
      const reason = await session.prompt(blocks, this.options.signal)
      await this.#looking
      await this.place.collect()
      return reason
    } finally {
      this.#answering = undefined
      answering.abort()
      this.#silence.stop()
      this.#words.keep()
    }
  }

  /** Ends the guest, however the turn went, and keeps what it changed. Gives the changes that were taken back. */
  async end(): Promise<string[]> {
    try {
      await this.#session?.end()
      await this.#looking
    } finally {
      this.#calls.closeOpen({ isStopped: this.options.signal.aborted })
    }
    return this.place.leave()
  }

  #listenForSilence(): void {
    if (this.#answering && this.#openQuestions === 0) this.#silence.listen({ isInCall: this.#calls.isAnyRunning })
  }

  #heardNonsense(): void {
    if (!this.#answering || this.#hasSentNonsense) return
    this.#hasSentNonsense = true
    this.#words.say(`${this.options.guest.title} sent something that Stet cannot read. It was passed over.`)
  }

  #updated({ sessionId, update }: SessionNotification): void {
    const [session, { listener }] = [this.#session, this.options]
    if (!session || !this.#answering || sessionId !== session.id) return
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        listener.promptTaken()
        this.#words.add(update.sessionUpdate === 'agent_message_chunk' ? 'reply' : 'thinking', update)
        if (this.#words.characters > MOST_CHARACTERS) session.giveUp('wrote more than 4 million characters in one turn')
        return
      case 'tool_call':
      case 'tool_call_update':
        listener.promptTaken()
        return this.#called(update)
      case 'plan':
        listener.promptTaken()
        return this.#words.plan(update.entries)
      case 'current_mode_update':
        return this.#changeOptions(session, withMode(session.options, update.currentModeId))
      case 'config_option_update':
        return this.#changeOptions(
          session,
          withListed(session.options, configOptionsSchema.parse(update.configOptions)),
        )
      case 'usage_update':
        return listener.contextChanged({ used: update.used, size: update.size })
      default:
        // The rest is for clients that have announced more than Stet does.
        return
    }
  }

  #changeOptions(session: GuestSession, options: GuestOption[]): void {
    const before = session.options
    session.options = options
    this.options.listener.optionsChanged(options, before)
  }

  #called(update: ToolCallUpdate): void {
    if (this.options.signal.aborted && this.#calls.isCutShort(update)) return
    if (!this.#calls.has(update.toolCallId)) this.#words.keep()
    const { call, hasJustFinished } = this.#calls.update(update)
    this.#listenForSilence()
    if (!hasJustFinished) return
    const plan = planOf(call.facts)
    if (plan) this.#words.plan(plan)
    this.#looking = this.#looking
      .then(() => this.#lookAfter(call))
      .catch((error: unknown) => this.options.report('follow what changes in a draft', error))
      .finally(() => this.#calls.settle(call))
  }

  async #lookAfter(call: GuestCall): Promise<void> {
    const { guest } = this.options
    const { facts, leave } = call
    if (isLookup(facts) || typeof leave === 'object') return
    await this.place.collect()
    const { name, status, ending, text: output, summary } = this.#calls.itemOf(call)
    if (status === 'error' && ending === undefined) return
    const rule = leave ? undefined : await this.#leave.ruleDenying(facts)
    if (rule !== undefined) {
      const ran = firstLine(summary.subject ?? '')
      this.#words.say(`${guest.title} ran “${ran}” without asking, so the rule ${rule} could not stop it.`)
    }
    if (name !== 'Bash') return

    // A title alone is nothing that Stet could run again as a check.
    const command = commandOf(facts)?.command
    const run = command === undefined ? undefined : { command, status: Number(ending ?? 0), reportedBy: guest.title }
    const { walls, lentWrites } = await this.place.afterCommand(output, run)
    call.known = { ranIn: this.place.isContained ? 'guest' : 'draft', walls, lentWrites }
    this.#calls.show(call)
  }

  async #askedLeave(request: RequestPermissionRequest, withdrawn: AbortSignal): Promise<RequestPermissionResponse> {
    const cancelled = { outcome: { outcome: 'cancelled' } } as const
    const response = await this.#asking(request.toolCall, withdrawn, async (call, signal) => {
      if (call.facts.kind === 'other' && call.facts.rawInput === undefined) await delay(LATE_INPUT_MS)
      const { verdict, option } = await this.#leave.decide(call.id, call.facts, request.options, signal)
      const startsCommand = verdict.allowed && call.facts.kind === 'execute'
      if (startsCommand && !this.#calls.isAnyCommandRunning) await this.#looking.then(() => this.place.beforeCommand())
      if (signal.aborted) return cancelled
      call.leave = verdict.allowed ? 'given' : { refusal: verdict.report }
      if (!verdict.allowed)
        this.options.listener.refused(commandOf(call.facts)?.command ?? titleOf(call.facts), verdict)
      if (startsCommand) {
        call.known.ranIn = this.place.isContained ? 'guest' : 'draft'
        // What it has shown so far is its question, and no output.
        call.facts.content = []
      }
      this.#calls.show(call)
      return option ? ({ outcome: { outcome: 'selected', optionId: option.optionId } } as const) : cancelled
    })
    return response ?? cancelled
  }

  async #askedForm(request: CreateElicitationRequest, withdrawn: AbortSignal): Promise<CreateElicitationResponse> {
    const { guest, permissions } = this.options
    const form = readForm(request)
    if (!form) return { action: 'decline' }
    const { message } = request
    const { toolCallId = randomUUID(), fields } = form
    const isOwnCall = !this.#calls.has(toolCallId)
    const update = { toolCallId, ...(isOwnCall && { title: message }) }
    const answer = await this.#asking(update, withdrawn, async (call, signal) => {
      const subject = { kind: 'form', asker: guest.title, message, fields } as const
      const given = await permissions.ask(call.id, subject, signal)
      call.leave = 'given'
      const rawOutput = given?.kind === 'fill' ? JSON.stringify(given.values, null, 2) : 'Not answered.'
      if (isOwnCall && given)
        this.#calls.settle(this.#calls.update({ toolCallId, status: 'completed', rawOutput }).call)
      return given
    })
    return answer?.kind === 'fill'
      ? { action: 'accept', content: answer.values }
      : { action: answer ? 'decline' : 'cancel' }
  }

  /** Outside a prompt there is no place for a question, and no answer. */
  async #asking<Answer>(
    update: ToolCallUpdate,
    withdrawn: AbortSignal,
    ask: (call: GuestCall, signal: AbortSignal) => Promise<Answer>,
  ): Promise<Answer | undefined> {
    if (!this.#answering) return undefined
    const signal = AbortSignal.any([this.options.signal, this.#answering.signal, withdrawn])
    this.options.listener.promptTaken()
    this.#words.keep()
    const call = this.#calls.asking(update)
    this.#openQuestions++
    this.#silence.stop()
    try {
      // The guest waits for the answer, so the calls before this one get their own changes.
      await this.#looking
      return signal.aborted ? undefined : await ask(call, signal)
    } finally {
      this.#openQuestions--
      this.#listenForSilence()
    }
  }
}
