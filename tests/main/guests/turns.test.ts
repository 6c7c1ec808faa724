import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { isWindows } from '../../support/system'
import { lines } from '../conversation/draft-helpers'
import { allowing, startGuest } from './helpers'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=='
const image = { mediaType: 'image/png', data: PIXEL } as const

test("a guest's turn shows like Stet's own, and its changes wait in the draft with their checks", async () => {
  const s = await startGuest({ settings: { ...allowing(['Bash']), checks: ['grep two a.txt'] } })
  const result = await s.work(
    { think: 'Hm.' },
    { plan: { Edit: 'in_progress', Test: 'pending' } },
    { say: 'I will edit it.' },
    { write: 'a.txt', text: 'two\n' },
    { run: 'echo b > b.txt; echo made' },
    { run: 'npm() { return 4; }; npm test' },
    { plan: { Edit: 'completed', Test: 'completed' } },
    { update: { sessionUpdate: 'usage_update', used: 5, size: 50 } },
    { say: 'All done.' },
  )
  expect(result).toEqual({ outcome: 'done' })
  const items = await s.items()
  expect(items).toMatchObject([
    { kind: 'user' },
    { kind: 'thinking', text: 'Hm.' },
    { kind: 'plan', steps: [{ text: 'Edit', status: 'completed' }, { status: 'completed' }] },
    { kind: 'reply', text: 'I will edit it.' },
    { name: 'Edit', status: 'done', summary: { path: 'a.txt' } },
    { name: 'Bash', status: 'done', text: 'made\n', ending: 0, ranIn: isWindows ? 'draft' : 'guest' },
    { name: 'Bash', status: 'error', ending: 4 },
    { kind: 'reply', text: 'All done.' },
  ])
  expect(s.reviews.cardsOf(s.id).map(({ callId }) => callId)).toEqual([items[4].id, items[5].id])
  expect(s.summary()).toMatchObject({ mode: 'draft', guest: { title: 'scripted', context: { used: 5, size: 50 } } })
  expect(s.api.requests).toEqual([])

  await s.reviews.drafting.dueChecks.whenDone()
  expect(await s.runs()).toMatchObject([
    { status: 0, reportedBy: 'scripted', current: false },
    { status: 4, reportedBy: 'scripted', current: false },
    { kind: 'check', status: 0, current: true },
  ])
  expect(s.text('a.txt')).toBe('one\n')
  await s.drafts.apply(s.draft().id)
  expect([s.text('a.txt'), s.text('b.txt')]).toEqual(['two\n', 'b\n'])
})

test("it takes its session up after a restart, and hears of the person's changes and review", async () => {
  const s = await startGuest({ files: { 'a.txt': lines('top', 'end') }, settings: allowing(['Bash']) })
  await s.work({ write: 'a.txt', text: lines('TOP', 'end') })
  const { id, revision } = await s.draft().summary()
  const message = await s.drafts.requestChanges({ id, revision, reason: 'Shorter, please' })
  s.put({ 'a.txt': lines('top', 'END') })

  const chat = (await s.restart()).chat(s.id)
  s.guest.will({ run: 'cat a.txt' })
  await chat.turn(message)
  expect(s.guest.got('session/new')).toHaveLength(1)
  expect(s.guest.told()).toMatch(/asks for changes[^]*outside Stet:\n- a\.txt: modified[^]*Shorter, please$/)
  expect(s.guest.told()).not.toContain('So far')
  expect((await chat.itemsOf('tool')).at(-1)?.text).toBe(lines('TOP', 'END'))
  expect(await chat.itemsOf('reply')).toEqual([])
  expect(await chat.itemsOf('notice')).toMatchObject([{ delivered: true }])

  await chat.turn('/review all')
  expect(s.guest.told()).toBe('/review all')
})

test('one that has no memory is told what was said, and one that takes no images goes without', async () => {
  const s = await startGuest({ traits: { capabilities: {}, hasOnlyModes: true } })
  await s.work({ say: 'Kumquats.' })
  await s.choose({ 'stet:modes': 'plan' })
  await s.conversations.send(s.id, { text: 'And?', images: [image] })
  await s.idle()
  expect(s.guest.told()).toMatch(/The person: Go\n\nYou: Kumquats\.[^]*And\?$/)
  expect(s.guest.got('session/prompt')[1]).toMatchObject({ chosen: { mode: 'plan' }, prompt: { length: 2 } })
  expect(await s.said()).toEqual([
    expect.stringContaining('earlier session'),
    expect.stringContaining('takes no images'),
  ])
})

test('going back puts the draft back, and the guest forgets the rest', async () => {
  const s = await startGuest({ settings: allowing(['Bash']) })
  await s.work({ write: 'a.txt', text: 'two\n' }, { say: 'First.' })
  await s.work({ write: 'a.txt', text: 'three\n' }, { say: 'Second.' })
  const [, second] = await s.itemsOf('user')
  await s.conversations.goBack(s.id, { item: second.id, what: 'both' })
  await s.work({ run: 'cat a.txt' })
  expect((await s.itemsOf('tool')).at(-1)?.text).toBe('two\n')
  expect(s.guest.got('session/new')).toHaveLength(2)
  expect(s.guest.told()).toContain('First.')
  expect(s.guest.told()).not.toContain('Second.')
})

test('it gets images, mentions, MCP servers, choices and a queued message', async () => {
  const mcpServers = {
    'my tools': { command: '/bin/tools', env: { MODE: '${UNSET_HERE:-plain}' } },
    web: { type: 'http', url: 'http://127.0.0.1:9/mcp' },
    banned: { command: '/bin/other' },
  } as const
  const s = await startGuest({ settings: { mcpServers, ...allowing([], ['mcp__banned']) } })
  await s.choose({ mode: 'plan' })
  s.guest.will(
    { say: 'Looking.' },
    { waitFor: 'go' },
    { update: { sessionUpdate: 'current_mode_update', currentModeId: 'ask' } },
  )
  await s.conversations.send(s.id, { text: 'See @a.txt', images: [image] })
  await expect.poll(() => s.itemsOf('reply')).toHaveLength(1)
  await s.choose({ model: 'large' })
  await expect.poll(() => s.guest.got('session/set_config_option')).toHaveLength(2)
  await s.send('And then')
  s.guest.signal('go')
  await s.idle()

  const [first, second] = s.guest.got('session/prompt')
  expect(first.chosen).toEqual({ mode: 'plan', model: 'small' })
  expect(first.prompt.slice(1)).toEqual([
    { type: 'text', text: 'See @a.txt' },
    { type: 'image', mimeType: 'image/png', data: PIXEL },
    { type: 'resource_link', name: 'a.txt', uri: pathToFileURL(join(s.guest.got('session/new')[0].cwd, 'a.txt')).href },
  ])
  expect(second.prompt).toEqual([{ type: 'text', text: 'And then' }])
  expect(s.summary().guest?.choices).toEqual({ mode: 'ask', model: 'large' })
  expect(s.guest.got('session/new')[0].mcpServers).toEqual([
    { name: 'my_tools', command: '/bin/tools', args: [], env: [{ name: 'MODE', value: 'plain' }] },
  ])
  expect(await s.said()).toEqual(['scripted cannot reach these MCP servers: web'])
  await expect(s.conversations.configure(s.id, { guest: null })).rejects.toThrow('This conversation is with scripted')
})
