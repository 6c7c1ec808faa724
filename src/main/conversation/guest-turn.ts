// One turn of a conversation's guest, in the draft that the turn has entered.
import pLimit from 'p-limit'
import type { GuestOption } from '../../shared/guest'
import { firstLine } from '../agent/text'
import { GuestRefusal } from '../guests/connection'
import type { Guest } from '../guests/guest'
import { serversForGuest } from '../guests/mcp-servers'
import { isMode } from '../guests/options'
import type { GuestSession } from '../guests/session'
import { Visit, type VisitListener } from '../guests/visit'
import type { ServerInForce } from '../mcp/servers-in-force'
import type { ConversationPermissions } from '../permissions/conversation-permissions'
import { listOf } from '../review/wording'
import type { DraftWorkFolder } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import { UserError, type Report } from '../support/errors'
import { refusedInWords } from '../tools/commands/effects'
import type { Workspace } from '../workspace/types'
import type { Conversation } from './conversation'
import { ABOUT_THE_DRAFT, noticeBlocks, promptBlocks, recapOf, untoldToGuest } from './guest-prompt'
import type { GuestState } from './log/state'
import { turnOf } from './main-agent'

const EARLY_ENDS = new Map([
  ['max_tokens', 'reached its limit on tokens before it had finished'],
  ['max_turn_requests', 'reached its limit on steps before it had finished'],
  ['refusal', 'refused to go on'],
])

export interface GuestTurnOptions {
  conversation: Conversation
  guest: Guest
  folder: DraftWorkFolder
  workspace: Workspace
  settings: ProjectSettings
  servers: ServerInForce[]
  permissions: ConversationPermissions
  rememberOptions(options: GuestOption[], how: { areDefaults: boolean }): void
  signal: AbortSignal
  report: Report
}

export class GuestTurn {
  readonly #visit: Visit
  readonly #choosing = pLimit(1)
  #session: GuestSession | undefined
  #isOver = false
  /** The guest remembers the conversation, or has been told it. */
  #isBriefed = false
  #onPromptTaken: (() => void) | undefined
  /** Reasons for declining that the guest is sent at once. Each is sent once, so that a fixed one makes no loop. */
  readonly #reasons = new Set<string>()
  #hasUntoldReason = false

  constructor(private readonly options: GuestTurnOptions) {
    const { conversation, workspace, settings } = options
    const servers = serversForGuest(options.servers, settings.current())
    const place = { projectRoot: workspace.root, turn: turnOf(conversation), view: conversation.transcript }
    this.#visit = new Visit({ ...options, ...place, servers, listener: this.#listener() })
  }

  async run(): Promise<void> {
    const { conversation, signal } = this.options
    try {
      conversation.setActivity({ kind: 'starting' })
      const session = await this.#visit.start()
      await session.open(this.#state.session, signal)
      await this.#settleIn(session)
      do await this.#exchange(session)
      while (!conversation.outbox.isEmpty() || this.#hasUntoldReason)
    } finally {
      this.#isOver = true
      const refused = refusedInWords(await this.#visit.end())
      if (refused) {
        conversation.say('info', refused)
        conversation.addNote(refused)
      }
    }
  }

  /** Hands the guest the person's choices, as far as it offers them. */
  applyChoices(): Promise<void> {
    return this.#choosing(async () => {
      const session = this.#session
      if (!session || this.#isOver) return
      const wanted = this.#state.choices
      for (const [id, value] of Object.entries(wanted)) await this.#choose(session, id, value)
      const meanwhile = Object.entries(this.#state.choices).filter(([id, value]) => wanted[id] !== value)
      this.#update({ choices: Object.fromEntries([...session.options.map(choiceOf), ...meanwhile]) })
      this.options.rememberOptions(session.options, { areDefaults: false })
    })
  }

  get #state(): GuestState {
    return this.options.conversation.state.guest ?? { name: this.options.guest.name, choices: {} }
  }

  #update(change: Partial<GuestState>): void {
    this.options.conversation.update({ guest: { ...this.#state, ...change } })
    this.options.conversation.publishSummary()
  }

  async #choose(session: GuestSession, id: string, value: string): Promise<void> {
    const { conversation, guest, signal } = this.options
    const option = session.options.find((each) => each.id === id)
    if (!option || option.value === value) return
    try {
      await session.choose(id, value, signal)
    } catch (error) {
      if (!(error instanceof GuestRefusal)) throw error
      conversation.say(
        'info',
        `${guest.title} did not take ${value} as its ${option.name.toLowerCase()}. ${error.message}`,
      )
    }
  }

  async #settleIn(session: GuestSession): Promise<void> {
    const { conversation, guest, rememberOptions } = this.options
    const mode = session.options.find(isMode)
    if (guest.mode !== undefined && mode && !(mode.id in this.#state.choices))
      await this.#choose(session, mode.id, guest.mode)
    if (!session.isResumed)
      rememberOptions(
        session.options.map((option) => withDefaultMode(option, guest)),
        { areDefaults: true },
      )
    this.#session = session
    await this.applyChoices()
    this.#isBriefed = session.isResumed
    if (session.isResumed) return
    if (this.#state.session)
      conversation.say('info', `${guest.title} could not take up its earlier session, so it is told what was said.`)
    if (session.serversLeftOut.length > 0)
      conversation.say('info', `${guest.title} cannot reach these MCP servers: ${listOf(session.serversLeftOut)}`)
  }

  /** A prompt stays in the outbox until the guest has it, so that a failed start or sign-in loses nothing. */
  async #exchange(session: GuestSession): Promise<void> {
    const { conversation, guest, folder, workspace, settings } = this.options
    const { cwd } = this.#visit.place
    const prompts = conversation.outbox.all()
    for (const prompt of prompts) if (!prompt.isShown) conversation.showPrompt(prompt)
    conversation.publishSummary()
    if (!session.takesImages && prompts.some(({ images }) => images.length > 0))
      conversation.say('info', `${guest.title} takes no images, so it got the message without them.`)

    const earlier = conversation.transcript.all().filter((item) => !prompts.some(({ id }) => id === item.id))
    const recap = this.#isBriefed ? undefined : recapOf(earlier)
    const briefing = this.#isBriefed ? [] : [ABOUT_THE_DRAFT, ...(recap ? [recap] : [])]
    const untold = untoldToGuest(conversation, folder, workspace, settings)
    // A guest knows a command of its own only at the very start, and takes the rest for its arguments.
    const isCommand = prompts.length === 1 && /^\/[\w:-]+(\s|$)/.test(prompts[0]?.text ?? '') && !recap
    const own = prompts.flatMap((prompt) =>
      promptBlocks(session.takesImages ? prompt : { ...prompt, images: [] }, folder, cwd),
    )
    const blocks = [
      ...(isCommand ? [] : noticeBlocks([...briefing, ...untold.texts])),
      ...(own.length > 0 ? own : [{ type: 'text', text: 'Go on.' } as const]),
    ]

    this.#hasUntoldReason = false
    this.#onPromptTaken = () => {
      for (const { id } of prompts) conversation.outbox.remove(id)
      if (!isCommand) untold.markTold()
      this.#isBriefed = true
      this.#update({ session: { id: session.id, cwd } })
    }
    const early = EARLY_ENDS.get(await this.#visit.prompt(session, blocks))
    this.#promptTaken()
    conversation.update({}, { isNews: true })
    if (early) throw new UserError(`${guest.title} ${early}.`)
  }

  #promptTaken(): void {
    this.#onPromptTaken?.()
    this.#onPromptTaken = undefined
  }

  #listener(): VisitListener {
    const { conversation, rememberOptions } = this.options
    return {
      setActivity: (activity) => conversation.setActivity(activity),
      promptTaken: () => this.#promptTaken(),
      optionsChanged: (options, before) => {
        const changed = options.filter(({ id, value }) => before.find((each) => each.id === id)?.value !== value)
        this.#update({ choices: { ...this.#state.choices, ...Object.fromEntries(changed.map(choiceOf)) } })
        rememberOptions(options, { areDefaults: false })
      },
      contextChanged: (context) => this.#update({ context }),
      refused: (what, { report, reason }) => {
        conversation.addNote(`You asked for: ${firstLine(what, 200)}\n${report}`)
        if (!reason || this.#reasons.has(reason)) return
        this.#reasons.add(reason)
        this.#hasUntoldReason = true
      },
    }
  }
}

const choiceOf = ({ id, value }: GuestOption): [string, string] => [id, value]

const withDefaultMode = (option: GuestOption, { mode }: Guest): GuestOption =>
  isMode(option) && mode !== undefined ? { ...option, value: mode } : option
