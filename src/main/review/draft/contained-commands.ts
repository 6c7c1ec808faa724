// Outside a draft, a contained command runs in a copy of the project, and what it changes goes the way of an edit.
import { randomUUID } from 'node:crypto'
import pLimit, { type LimitFunction } from 'p-limit'
import type { DraftCopy, DraftFolders, OpenOptions } from '../../drafts/types'
import type { ProjectSettings } from '../../settings/types'
import type { Report } from '../../support/errors'
import type { HeldCopy } from '../../support/program'
import { SharedResources, type Held } from '../../support/shared-resources'
import type { Cause, Workspace } from '../../workspace/types'
import { alwaysNeedsDecision } from '../file-rules'
import type { ConversationReview, ProposalOutcome } from '../types'
import type { CopyCommand, CopyCommandResult } from '../work-folder'
import { allowedChangesOf, executeIn } from './copy-commands'

interface CommandCopy {
  id: string
  copy: DraftCopy
  inOrder: LimitFunction
  /** It was made a moment ago, and needs no update. */
  isFresh: boolean
  /** The last of the commands that run on in the background. */
  background?: { cause: Cause; callId: string; review: ConversationReview }
}

export type CopyHold = Held<CommandCopy>

const NO_STATES = new Map()

/** One copy for each conversation, for as long as its turn or one of its background commands lasts. */
export class ContainedCommands {
  readonly #copies = new SharedResources<CommandCopy>(({ id }) => this.folders.finish(id))
  readonly #closing = new AbortController()

  constructor(
    private readonly folders: DraftFolders,
    private readonly workspace: Pick<Workspace, 'root' | 'contents' | 'onEntry'>,
    private readonly settings: ProjectSettings,
    private readonly report: Report,
  ) {}

  hold(conversation: string, options: Omit<OpenOptions, 'states'>): Promise<CopyHold> {
    return this.#copies.hold(conversation, async () => {
      const id = `commands-${randomUUID()}`
      return {
        id,
        copy: await this.folders.open(id, { ...options, states: NO_STATES }),
        inOrder: pLimit(1),
        isFresh: true,
      }
    })
  }

  async run(held: CommandCopy, command: CopyCommand, review: ConversationReview): Promise<CopyCommandResult> {
    const { callId = randomUUID(), cause, signal } = command
    const { result, offer } = await held.inOrder(async () => {
      await this.#catchUp(held, signal)
      const executed = await executeIn(held.copy, this.workspace.root, command.execute)
      return { result: executed, offer: await this.#collect(held, { cause, callId, review }) }
    })
    // A card can wait long, and must not hold up the copy.
    return { ...result, ...(await offer(signal)) }
  }

  /** The copy follows the project meanwhile, so that a server in it sees each edit. */
  async holdForProgram(
    { value: held, release }: CopyHold,
    origin: NonNullable<CommandCopy['background']>,
  ): Promise<HeldCopy> {
    const catchUp = (): Promise<void> =>
      held
        .inOrder(() => this.#catchUp(held))
        .catch((error: unknown) => this.report('follow a background command', error))
    await catchUp()
    held.background = origin
    let isDue = false
    const stopFollowing = this.workspace.onEntry(() => {
      if (isDue) return
      isDue = true
      void held.inOrder(() => (isDue = false)).then(catchUp)
    })
    const { root: cwd, launch } = held.copy.sandbox
    return {
      ...{ cwd, launch, ended: this.#closing.signal },
      async release() {
        stopFollowing()
        await catchUp()
        await release()
      },
    }
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.#copies.whenSettled()
  }

  async #catchUp(held: CommandCopy, signal?: AbortSignal): Promise<void> {
    if (this.#closing.signal.aborted) return
    if (held.background) await (await this.#collect(held, held.background))()
    if (!held.isFresh) await held.copy.update(NO_STATES, { signal })
    held.isFresh = false
  }

  /** Gives the function that offers the changes for review. Without a signal that does not wait for a decision. */
  async #collect(
    { copy }: CommandCopy,
    { cause, callId, review }: NonNullable<CommandCopy['background']>,
  ): Promise<(signal?: AbortSignal) => Promise<{ outcome?: ProposalOutcome; refused: string[] }>> {
    const holder = `command:${randomUUID()}`
    const collected = await copy.collect(holder)
    await collected.commit()
    const { changes, refused } = allowedChangesOf(collected, this.settings)
    const needsDecision = changes.some(({ path }) => alwaysNeedsDecision(path))
    return async (signal) => {
      try {
        const proposal = { callId, tool: 'Bash', cause, changes, needsDecision, isFinishedWork: true, skipsHooks: true }
        return { outcome: changes.length > 0 ? await review.propose(proposal, signal) : undefined, refused }
      } finally {
        this.workspace.contents.release(holder)
      }
    }
  }
}
