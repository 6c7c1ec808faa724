import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { createConversations } from '../../src/main/conversation/conversations'
import { McpServers } from '../../src/main/mcp/servers'
import { createFetch } from '../../src/main/network/fetch'
import { createProviders } from '../../src/main/providers/providers'
import { createDiagnostics } from '../../src/main/diagnostics/diagnostics'
import { createPermissions } from '../../src/main/permissions/permissions'
import { createReviews } from '../../src/main/review/reviews'
import { createWriteHooks } from '../../src/main/permissions/write-hooks'
import { openStore } from '../../src/main/store/store'
import { createTerminals } from '../../src/main/terminal/terminals'
import { openWorkspace } from '../../src/main/workspace/workspace'
import type { CoreEvent } from '../../src/shared/contract'
import type { Item } from '../../src/shared/conversation'
import type { Answer } from '../../src/shared/question'
import type { Settings } from '../../src/shared/settings-schema'
import { failOnReport, fixedSettings, scratch } from './fixtures'
import { driveReview } from './review-driver'
import { writeFiles, type Files } from './scratch'
import { startScriptedApi, type ScriptedApi } from './scripted-api'

export { bash, edit, read, write } from './tool-calls'

/** The whole core on one project, as one process would have it. */
export async function openCore(
  place: { root: string; home: string; api: ScriptedApi },
  overrides: Partial<Settings> = {},
) {
  const { root, home, api } = place
  const events: CoreEvent[] = []
  const access = { key: api.key as string | undefined, url: api.url }
  const settings = fixedSettings({ mode: 'acceptEdits', permissions: { allow: ['Bash'], deny: [] }, ...overrides })
  const store = openStore({ home, root })
  const base = {
    root,
    home,
    store,
    settings,
    report: failOnReport,
    publish: (event: CoreEvent) => void events.push(structuredClone(event)),
  }
  const workspace = await openWorkspace({ ...base, watch: false })
  const common = { ...base, workspace }
  const terminals = createTerminals({ ...common, resources: join(import.meta.dirname, '../../resources') })
  const diagnostics = createDiagnostics(common)
  const reviews = createReviews({ ...common, diagnostics, hooks: createWriteHooks(common) })
  const permissions = createPermissions(common)
  const providers = createProviders({
    settings: settings.current,
    keyOf: async (name) => `key-of-${name}`,
    anthropicAccess: async () => ({ key: access.key, baseUrl: access.url }),
    fetch: createFetch(),
  })
  const mcp = new McpServers({ ...common, version: '0', fetch: createFetch(), environment: async () => process.env })
  const conversations = createConversations({
    ...common,
    mcp,
    reviews,
    permissions,
    terminals,
    providers,
    fetch: createFetch(),
  })

  let closing: Promise<void> | undefined
  async function closeAll() {
    for (const part of [conversations, mcp, reviews, diagnostics, terminals, workspace, store]) await part.close()
  }
  const close = () => (closing ??= closeAll())
  onTestFinished(close)

  /** Shorthands for one conversation. */
  function chat(id = conversations.create().id) {
    const send = (text: string) => conversations.send(id, { text, images: [] })
    const idle = () => conversations.whenIdle(id)
    const items = async () => (await conversations.open(id)).items
    const waitingCards = async () => reviews.cardsOf(id).filter(({ status }) => status === 'waiting')
    async function card() {
      await expect.poll(waitingCards, { interval: 10 }).not.toEqual([])
      return (await waitingCards())[0]
    }
    async function question() {
      await expect.poll(permissions.open, { interval: 10 }).not.toEqual([])
      return permissions.open()[0]
    }
    return {
      id,
      question,
      answer: async (given: Answer) => permissions.answer((await question()).id, given),
      send,
      idle,
      items,
      card,
      summary: () => conversations.summary(id),
      turn: (text = 'Go') => send(text).then(idle),
      itemsOf: async <Kind extends Item['kind']>(kind: Kind) =>
        (await items()).filter((item): item is Extract<Item, { kind: Kind }> => item.kind === kind),
      async decide(verdict: 'accept' | 'reject', reason?: string) {
        await driveReview(reviews, (await card()).review).decide(verdict, { reason })
      },
    }
  }

  return { ...common, access, events, mcp, reviews, permissions, conversations, chat, close }
}

/** A scratch project with one conversation, in which edits and commands need no decision unless `settings` say so. */
export async function startAgent(files?: Files, settings?: Partial<Settings>, apiOptions?: { listsModels: boolean }) {
  const { root, home } = scratch(files)
  const api = await startScriptedApi(apiOptions)
  onTestFinished(async () => {
    await api.close()
    expect(api.refusals).toEqual([])
  })
  const openAnother = () => openCore({ root, home, api }, settings)
  const core = await openAnother()
  return {
    ...core,
    ...core.chat(),
    api,
    openAnother,
    restart: () => core.close().then(openAnother),
    /** What the model was last told. */
    told: () => api.requests.at(-1)!.told,
    text: (path: string) => readFileSync(join(root, path), 'utf8'),
    /** Changes files as another program would. */
    put: (changed: Files) => writeFiles(root, changed),
  }
}
