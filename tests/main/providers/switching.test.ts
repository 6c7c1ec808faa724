import { expect, test } from 'vitest'
import { startAgent } from '../../support/conversations'
import { OTHER_APIS } from '../../support/providers/scripted-provider'
import { call, thinking } from '../../support/scripted-api'
import { serve } from './helpers'

const READ = { name: 'Read', input: { file_path: 'a.txt' } }

test('a conversation goes through every provider and back, and each gets only its own reasoning', async () => {
  const servers = await Promise.all(OTHER_APIS.map((api) => serve(api, { key: `key-of-${api}` })))
  const providers = Object.fromEntries(servers.map(({ setting }) => [setting.api, setting]))
  const s = await startAgent({ 'a.txt': 'one\n' }, { providers })
  const thoughtsIn = (sent: string) => [...new Set(sent.match(/Thought of [\w-]+/g))]

  for (const round of [1, 2]) {
    s.api.reply(thinking('Thought of anthropic'), call(READ.name, READ.input))
    await s.conversations.configure(s.id, { provider: 'anthropic' })
    expect(await s.turn(`Round ${round}`)).toEqual({ outcome: 'done' })
    expect(thoughtsIn(JSON.stringify(s.api.requests.at(-1)!.body))).toEqual(['Thought of anthropic'])
    for (const server of servers) {
      const { api } = server.setting
      server.reply({ thinking: `Thought of ${api}`, calls: [READ] })
      await s.conversations.configure(s.id, { provider: api })
      expect(await s.turn()).toEqual({ outcome: 'done' })
      expect(thoughtsIn(server.last().sent)).toEqual([`Thought of ${api}`])
      expect(s.summary()).toMatchObject({ provider: api, model: server.model })
    }
  }
  expect(JSON.stringify(s.api.requests.at(-1)!.body)).not.toMatch(/sig-|opaque|origin"|serviceId/)
  expect((await s.itemsOf('tool')).map(({ status }) => status)).toEqual(Array(8).fill('done'))
})

async function startLocal() {
  const server = await serve('openai-chat', { key: 'key-of-local' })
  const s = await startAgent({ 'a.txt': 'one\n' }, { provider: 'local', providers: { local: server.setting } })
  return { ...s, server }
}

test('a sub-agent follows the provider, and a malformed or cut-off call never runs', async () => {
  const { server, turn, itemsOf, api, text } = await startLocal()
  const command = { name: 'Bash', input: { command: 'echo ran > a.txt' } }
  server.reply({ calls: [{ name: 'Agent', input: { description: 'Look', prompt: 'Look around' } }] })
  server.reply({ calls: [{ name: 'LS', input: '{"path": "sr' }] }, { calls: [command], end: 'length' })
  expect(await turn()).toEqual({ outcome: 'done' })
  expect(await itemsOf('tool')).toMatchObject([
    { name: 'Agent', status: 'done' },
    { status: 'error', text: expect.stringContaining('not valid JSON') },
    { status: 'error', text: expect.stringContaining('cut off') },
  ])
  expect([api.requests, text('a.txt')]).toEqual([[], 'one\n'])
})

test('after a change to a smaller model it goes on from a summary that fits', async () => {
  const { server, turn, conversations, id, itemsOf, summary } = await startLocal()
  server.models.push({ id: 'small', context: 20_000 })
  await conversations.configure(id, { model: server.model })
  await turn('word '.repeat(20_000))
  await conversations.configure(id, { model: 'small' })
  expect(await turn()).toEqual({ outcome: 'done' })
  expect([(await itemsOf('compaction')).length, summary().usage.contextLimit]).toEqual([1, 20_000])
})

test('a context that is too small, and a provider that is gone, lose no prompt', async () => {
  const { server, turn, conversations, id, idle, settings, told } = await startLocal()
  server.models[0].context = 4096
  expect((await turn('Keep this')).error).toContain('4,096 tokens, which is too small to work in')
  settings.values.providers = {}
  await conversations.retry(id)
  expect((await idle()).error).toContain('local is no longer in the settings')
  await expect(conversations.configure(id, { provider: 'constructor' })).rejects.toThrow('no provider named')
  await conversations.configure(id, { provider: 'anthropic' })
  await conversations.retry(id)
  expect([await idle(), told()]).toEqual([{ outcome: 'done' }, expect.stringContaining('Keep this')])
})
