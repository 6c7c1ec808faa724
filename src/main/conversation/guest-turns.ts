import type { Publish } from '../../shared/contract'
import type { GuestChoice } from '../../shared/guest'
import { guestNamed, titleOfGuest } from '../guests/guest'
import { KnownOptions } from '../guests/known-options'
import type { McpServers } from '../mcp/servers'
import type { Permissions } from '../permissions/permissions'
import type { DraftWorkFolder } from '../review/work-folder'
import type { ProjectSettings } from '../settings/types'
import { UserError, type Report } from '../support/errors'
import type { Workspace } from '../workspace/types'
import type { Conversation } from './conversation'
import type { GuestTurn } from './guest-turn'

/** Chooses a conversation's guest, and runs its turns. The protocol's library loads with the first one. */
export class GuestTurns {
  readonly #known: KnownOptions
  readonly #running = new Map<string, GuestTurn>()

  constructor(
    home: string,
    private readonly workspace: Workspace,
    private readonly settings: ProjectSettings,
    private readonly mcp: Pick<McpServers, 'inForce'>,
    private readonly permissions: Pick<Permissions, 'forConversation'>,
    private readonly publish: Publish,
    private readonly report: Report,
  ) {
    this.#known = new KnownOptions(home, report)
  }

  /** Null is Stet's own agent. Choices that are not named stay, and a turn that runs takes them up at once. */
  choose(conversation: Conversation, choice: GuestChoice | null): void {
    const { guest } = conversation.state
    if (choice && guest?.name === choice.name) {
      conversation.update({ guest: { ...guest, choices: { ...guest.choices, ...choice.choices } } })
      this.#running
        .get(conversation.id)
        ?.applyChoices()
        // A guest that has gone fails its turn, which says why.
        .catch((error: unknown) => error instanceof UserError || this.report('pass a choice on to the agent', error))
      return
    }
    if (choice?.name === guest?.name) return
    if (choice) guestNamed(choice.name, this.settings.current())
    const hasAnswered = conversation.transcript.all().some(({ kind }) => kind === 'reply' || kind === 'tool')
    if (hasAnswered || conversation.activity.kind !== 'idle' || (choice && !conversation.isLogEmpty)) {
      const present = guest ? titleOfGuest(guest.name) : "Stet's own agent"
      throw new UserError(`This conversation is with ${present}. Start a new one to work with another agent.`)
    }
    conversation.update({ guest: choice ?? undefined })
  }

  async run(conversation: Conversation, name: string, folder: DraftWorkFolder, signal: AbortSignal): Promise<void> {
    const { workspace, settings, mcp, permissions, publish, report } = this
    const guest = guestNamed(name, settings.current())
    const [{ GuestTurn }, servers] = await Promise.all([import('./guest-turn'), mcp.inForce()])
    const turn = new GuestTurn({
      ...{ conversation, guest, folder, workspace, settings, servers, signal, report },
      permissions: permissions.forConversation(conversation.id),
      rememberOptions: (options, how) => {
        if (this.#known.remember(name, options, how)) publish({ type: 'guest.changed' })
      },
    })
    this.#running.set(conversation.id, turn)
    await turn.run().finally(() => this.#running.delete(conversation.id))
  }
}
