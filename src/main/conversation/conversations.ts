import { randomUUID } from 'node:crypto'
import type { Publish } from '../../shared/contract'
import type { Configuration, ConversationSummary, Item, Prompt, PromptImage } from '../../shared/conversation'
import type { ProviderModels } from '../../shared/provider'
import { defaultModelOf } from '../../shared/default-model'
import type { McpServers } from '../mcp/servers'
import type { Fetch } from '../network/fetch'
import type { Permissions } from '../permissions/permissions'
import type { Providers } from '../providers/providers'
import type { Reviews } from '../review/reviews'
import type { ProjectSettings } from '../settings/types'
import type { Store } from '../store/store'
import { UserError, type Report } from '../support/errors'
import type { Terminals } from '../terminal/terminals'
import { SavedOutputs } from '../tools/commands/saved-outputs'
import { createReads } from '../tools/reads/reads'
import type { Workspace } from '../workspace/types'
import { AgentTools } from './agent-tools'
import { Conversation } from './conversation'
import { createFileFinder } from './file-finder'
import { GoingBack, type GoBackPreview, type GoBackRequest } from './go-back'
import { GuestTurns } from './guest-turns'
import {
  conversationExists,
  deleteConversation,
  listConversations,
  recentPrompts,
  writeConversation,
} from './log/state'
import { createTables } from './log/tables'
import { readUnsentImages, writeUnsentImages } from './log/unsent-images'
import { MainAgents } from './main-agent'
import { changedChoice, firstChoice, providerOf } from './model-choice'
import { Recovery } from './recovery'
import { RunningTurns } from './running-turns'
import { SubAgents } from './sub-agent'
import { Summaries } from './summaries'
import { TurnRunner } from './turn'
import { Turns, type TurnResult } from './turns'

export interface Conversations {
  create(): ConversationSummary
  list(query?: string): ConversationSummary[]
  summary(id: string): ConversationSummary
  open(id: string): Promise<{ summary: ConversationSummary; items: Item[] }>
  configure(id: string, configuration: Configuration): Promise<void>
  delete(id: string): Promise<void>
  export(id: string): Promise<{ fileName: string; markdown: string }>

  /** Starts a turn, or queues the prompt while one runs. Resolves once the prompt is stored. */
  send(id: string, prompt: Prompt): Promise<void>
  /** Sends what `prepare` gives. That runs only once nothing else can refuse the message. */
  sendAfter(id: string, prepare: () => Promise<string>): Promise<void>
  /** Gives the prompt back, or null when it has already gone out. */
  unqueue(id: string, queued: string): Promise<Prompt | null>
  retry(id: string): Promise<void>
  compact(id: string): Promise<void>
  /** Resolves once the turn has ended. */
  stop(id: string): Promise<void>
  stopAll(): Promise<void>
  /** Before a restore, which an agent that works on would undo. */
  stopInAllProcesses(): Promise<void>
  /** How the latest turn ended, once none runs. */
  whenIdle(id: string): Promise<TurnResult>

  previewGoBack(id: string, item: string): Promise<GoBackPreview | null>
  /** The timeline's latest entry when that message was sent, or 0. */
  entryAt(id: string, item: string): number
  draftFilesSince(id: string, item: string): number
  goBack(id: string, request: GoBackRequest): Promise<Prompt | null>

  models(provider: string): Promise<ProviderModels>
  findFiles(query: string): Promise<string[]>
  recentPrompts(): string[]
  unsentImages(name: string): PromptImage[]
  setUnsentImages(name: string, images: PromptImage[]): void
  close(): Promise<void>
}

export interface ConversationsOptions {
  store: Store
  workspace: Workspace
  settings: ProjectSettings
  reviews: Reviews
  permissions: Permissions
  terminals: Terminals
  mcp: McpServers
  providers: Providers
  fetch: Fetch
  publish: Publish
  report: Report
}

interface Loaded {
  conversation: Conversation
  turns: Turns
}

/** One that is let go is loaded again when it is used, and its agent must then read a file again to edit it. */
const MOST_IDLE_LOADED = 8
const NO_USAGE = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, contextTokens: 0 }

export function createConversations(options: ConversationsOptions): Conversations {
  const { store, workspace, settings, reviews, permissions, terminals, providers, publish, report } = options
  const { db } = store
  const summaries = new Summaries(db, reviews, permissions, providers, publish)
  const tools = new AgentTools(
    store.home,
    new SavedOutputs(store.folder),
    workspace,
    settings,
    terminals,
    options.mcp,
    options.fetch,
    report,
  )
  const subAgents = new SubAgents(tools, reviews.drafting.subDrafts)
  const agents = new MainAgents(workspace.root, settings, tools, subAgents, permissions, providers, report)
  const guests = new GuestTurns(store.home, workspace, settings, options.mcp, permissions, publish, report)
  const runner = new TurnRunner(workspace, reviews.drafting, agents, guests)
  const recovery = new Recovery(reviews, store.folder)
  const runningTurns = new RunningTurns(store, report)
  const goingBack = new GoingBack(db, workspace, reviews, settings, summaries)
  const finder = createFileFinder({ root: workspace.root, settings })
  /** The one used last comes last. */
  const loaded = new Map<string, Loaded>()
  createTables(db)

  function openStored(id: string): Loaded {
    const idle = [...loaded].filter(([, { conversation, turns }]) => turns.isIdle && !conversation.isOwned)
    for (const [other] of idle.slice(0, -MOST_IDLE_LOADED)) loaded.delete(other)
    const conversation = new Conversation(id, createReads(settings), store, workspace, reviews, summaries, publish)
    return { conversation, turns: new Turns(conversation, runner, recovery, runningTurns, settings, report) }
  }

  function load(id: string): Loaded {
    const opened = loaded.get(id) ?? openStored(id)
    loaded.delete(id)
    loaded.set(id, opened)
    return opened
  }

  /** Another process may have deleted some. */
  const inUse = (): Conversation[] =>
    [...loaded.values()].map(({ conversation }) => conversation).filter(({ id }) => conversationExists(db, id))

  function waitingChanged(id: string): void {
    if (!conversationExists(db, id)) return
    const { conversation } = load(id)
    conversation.releaseIfSettled()
    conversation.publishSummary()
  }

  const subscriptions = [
    reviews.onChange(waitingChanged),
    permissions.onChange(waitingChanged),
    workspace.onEntry((entry) => {
      finder.forget()
      for (const conversation of inUse()) conversation.sawEntry(entry)
    }),
  ]

  async function stopAll(): Promise<void> {
    await Promise.all([...loaded.values()].map(({ turns }) => turns.stop()))
  }

  async function stopInAllProcesses(): Promise<void> {
    await stopAll()
    await runningTurns.stopAll()
  }

  return {
    create() {
      const { mode, effort = null } = settings.current()
      const state = { mode, ...firstChoice(settings.current()), effort, usage: NO_USAGE, notes: [] }
      const stored = { id: randomUUID(), updatedAt: new Date().toISOString(), state }
      writeConversation(db, stored)
      const summary = summaries.of(stored)
      publish({ type: 'conversation.changed', summary })
      return summary
    },
    list: (query) =>
      listConversations(db, query).map((stored) => summaries.of(stored, loaded.get(stored.id)?.conversation.activity)),
    summary: (id) => load(id).conversation.summary(),
    async open(id) {
      const { conversation, turns } = load(id)
      await turns.recoverIfCrashed()
      return { summary: conversation.summary(), items: conversation.transcript.all() }
    },
    async configure(id, { guest, ...configuration }) {
      const { conversation, turns } = load(id)
      const given = Object.entries(configuration).filter(([, value]) => value !== undefined)
      await turns.asOwner(() => {
        const choice = changedChoice(settings.current(), conversation.state, configuration)
        if (guest !== undefined) guests.choose(conversation, guest)
        conversation.update({ ...Object.fromEntries(given), ...choice })
      })
      conversation.publishSummary()
    },
    async delete(id) {
      const { conversation, turns } = load(id)
      await turns.asOwner(async () => {
        await turns.stop()
        await reviews.forget(id)
        permissions.forget(id)
        deleteConversation(db, id)
      })
      conversation.release()
      loaded.delete(id)
      publish({ type: 'conversation.deleted', id })
    },
    async export(id) {
      const { exportMarkdown } = await import('./export')
      const { conversation } = load(id)
      const { title, guest } = conversation.summary()
      return exportMarkdown(title, conversation.transcript.all(), guest?.title)
    },

    send: async (id, prompt) => load(id).turns.send(prompt),
    sendAfter: async (id, prepare) => load(id).turns.sendAfter(prepare),
    async unqueue(id, queued) {
      const { conversation, turns } = load(id)
      return turns.asOwner(() => {
        const prompt = conversation.outbox.all().find((each) => each.id === queued && !each.isShown)
        if (!prompt) return null
        conversation.outbox.remove(queued)
        conversation.publishSummary()
        return { text: prompt.text, images: prompt.images }
      })
    },
    retry: async (id) => load(id).turns.retry(),
    compact: async (id) => load(id).turns.compact(),
    stop: async (id) => load(id).turns.stop(),
    stopAll,
    stopInAllProcesses,
    whenIdle: async (id) => load(id).turns.whenIdle(),

    previewGoBack: async (id, item) => goingBack.preview(load(id).conversation, item),
    entryAt(id, item) {
      const anchor = load(id).conversation.transcript.anchorOf(item)
      if (!anchor) throw new UserError('That message is no longer in this conversation.')
      return anchor.entry
    },
    draftFilesSince: (id, item) => reviews.drafting.checkpoints.changedSince(id, item),
    async goBack(id, request) {
      const { conversation, turns } = load(id)
      return turns.asOwner(async () => {
        await (request.what === 'conversation' ? turns.stop() : stopInAllProcesses())
        return goingBack.goBack(conversation, request)
      })
    },

    async models(provider) {
      const used = inUse().flatMap(({ state }) => (providerOf(state) === provider ? [state.model] : []))
      const choices = await providers.get(provider).offer([defaultModelOf(settings.current(), provider), ...used])
      // The list may have corrected the size of a window.
      if (subscriptions.length > 0) for (const conversation of inUse()) conversation.publishSummary()
      return choices
    },
    findFiles: finder.find,
    recentPrompts: () => recentPrompts(db),
    unsentImages: (name) => readUnsentImages(db, name),
    setUnsentImages(name, images) {
      writeUnsentImages(db, name, images)
      publish({ type: 'conversation.unsentImagesChanged', name })
    },
    async close() {
      for (const unsubscribe of subscriptions.splice(0)) unsubscribe()
      await Promise.all([...loaded.values()].map(({ turns }) => turns.stopForGood()))
      for (const { conversation } of loaded.values()) conversation.release()
    },
  }
}
