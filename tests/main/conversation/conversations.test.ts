import { expect, test } from 'vitest'
import { bash, edit, read, startAgent, write } from '../../support/conversations'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=='

test('conversations are listed, searched, renamed and deleted', async () => {
  const s = await startAgent()
  s.api.reply('Die ÄPFEL sind 100% reif')
  await s.turn('About fruit')
  const other = s.chat()
  await other.turn('About cars')
  const titles = (query?: string) => s.conversations.list(query).map(({ title }) => title)

  expect(titles()).toEqual(['About cars', 'About fruit'])
  expect(titles('äpfel  FRUIT')).toEqual(['About fruit'])
  expect(titles('%')).toEqual(['About fruit'])
  expect(titles("' OR 1=1 --")).toEqual([])
  await s.conversations.configure(other.id, { title: 'Engines', model: undefined })
  expect(other.summary()).toMatchObject({ title: 'Engines', model: 'claude-opus-5-6' })

  const reply = s.api.reply('Still going').held()
  await s.send('More')
  await reply.request
  await s.conversations.delete(s.id)
  expect(titles()).toEqual(['Engines'])
  await expect(s.send('Hello?')).rejects.toThrow('no longer exists')
  await expect(other.send(' \n')).rejects.toThrow('empty')
})

test('two conversations run at once, and each hears of the edits of the other', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' })
  const other = s.chat()
  s.api.reply(read('a.txt')).when('Watch')
  const watching = s.api.reply(read('missing.txt')).when('Watch').held()
  const after = s.api.reply('Seen').when('Watch')
  s.api.reply(read('a.txt')).when('Change')
  s.api.reply(edit('a.txt', 'one', 'two')).when('Change')

  await s.send('Watch')
  await watching.request
  await other.turn('Change')
  watching.release()
  expect((await after.request).told).toMatch(/Changed by the agent of another conversation:\n--- .*a\.txt[^]*\+two/)
})

test('one process at a time owns a conversation, for as long as it works or a card waits', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' }, { mode: 'review' })
  const elsewhere = (await s.openAnother()).chat(s.id)
  s.api.reply(read('a.txt'), write('b.txt', 'x'))
  await s.send('Go')
  await s.card()
  await expect(elsewhere.send('Me too')).rejects.toThrow('Another Stet')
  expect((await elsewhere.itemsOf('tool')).at(-1)).toMatchObject({ status: 'running' })
  await s.conversations.stop(s.id)
  await expect(elsewhere.send('Me too')).rejects.toThrow('Another Stet')

  await s.decide('reject')
  expect(await elsewhere.turn('Me now')).toEqual({ outcome: 'done' })
  expect(await s.turn('Me again')).toEqual({ outcome: 'done' })
  expect(JSON.stringify(s.api.requests.at(-1)!.body)).toContain('Me now')
})

test('a message sent while the agent works rides after the next results, or starts the next turn', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' })
  const first = s.api.reply(read('a.txt')).held()
  const second = s.api.reply('Finished').held()
  await s.send('Go')
  await first.request
  await s.send('Also this')
  await s.send('Not this')
  expect(s.summary().queued.map(({ text }) => text)).toEqual(['Also this', 'Not this'])
  const [sent, takenBack] = s.summary().queued
  expect(await s.conversations.unqueue(s.id, takenBack.id)).toEqual({ text: 'Not this', images: [] })
  first.release()
  expect((await second.request).told).toMatch(/one\n*Also this$/)
  expect(s.summary().queued).toEqual([])

  expect(await s.conversations.unqueue(s.id, sent.id)).toBeNull()
  await s.send('Late')
  second.release()
  await s.idle()
  expect(s.told()).toBe('Late')
  expect((await s.items()).map(({ kind }) => kind)).toEqual(['user', 'tool', 'user', 'reply', 'user', 'reply'])
})

test('a queued message outlives Stop and a restart', async () => {
  const s = await startAgent()
  const reply = s.api.reply('…').held('start')
  await s.send('Go')
  await reply.request
  await s.send('Queued')
  const chat = (await s.restart()).chat(s.id)
  expect(chat.summary().queued).toMatchObject([{ text: 'Queued' }])
  await chat.turn('Next')
  expect(s.told()).toBe('Go\nQueued\nNext')
})

test('mentions attach files and folders, which then count as read, but never a denied file', async () => {
  const files = {
    'a.txt': 'alpha\n',
    'my notes.txt': 'beta\n',
    'src/c.txt': '',
    '.env': 'TOKEN=hunter2',
    'dot.png': Buffer.from(PIXEL, 'base64'),
  }
  const s = await startAgent(files)
  s.api.reply(edit('a.txt', 'alpha', 'gamma'))
  await s.turn('See @a.txt, (@"my notes.txt") @src @.env @dot.png @nobody me@a.txt @../home')
  const { told, body } = s.api.requests[0]
  expect(told).toMatch(/alpha[^]*beta[^]*c\.txt[^]*\.env, which could not be attached/)
  expect(told.match(/The person (attached|mentioned)/g)).toHaveLength(5)
  expect(JSON.stringify(body)).toContain(PIXEL)
  expect(JSON.stringify(body)).not.toContain('hunter2')
  expect(s.text('a.txt')).toBe('gamma\n')
})

test('completion is fuzzy, and leaves out ignored and denied files', async () => {
  const s = await startAgent({
    'src/user-profile.ts': '',
    'src/other.ts': '',
    'out/user-profile.js': '',
    '.gitignore': 'out',
    '.env': '',
  })
  expect(await s.conversations.findFiles('usrprof')).toEqual(['src/user-profile.ts'])
  expect(await s.conversations.findFiles('')).toHaveLength(3)
})

test('a pasted image is sent as what it is, also without words, unless the model cannot take it', async () => {
  const s = await startAgent()
  const send = (data: string) => s.conversations.send(s.id, { text: '', images: [{ mediaType: 'image/jpeg', data }] })
  await expect(send(btoa('GIF89a\x01\0\xff\xff'))).rejects.toThrow('over 8000 pixels')
  await expect(send(btoa('<svg/>'))).rejects.toThrow('no PNG')
  await send(PIXEL)
  expect(await s.idle()).toEqual({ outcome: 'done' })
  expect(s.api.requests[0].body.messages[0].content).toMatchObject([
    { type: 'image', source: { media_type: 'image/png', data: PIXEL } },
  ])
})

test.skipIf(process.platform === 'win32')(
  'an export has the words and names the calls, but holds no output',
  async () => {
    const s = await startAgent({ '.env': 'TOKEN=hunter2' })
    s.api.reply('Let me look.', bash('cat `echo .env`'), read('.env'))
    await s.turn('What is ../wrong?')
    expect(await s.conversations.export(s.id)).toEqual({
      fileName: 'stet-what-is-wrong.md',
      markdown: [
        '# What is ../wrong?',
        '## You',
        'What is ../wrong?',
        '## Stet',
        'Let me look.',
        '- **Bash** `` cat `echo .env` ``\n- **Read** `.env` (did not succeed)',
        'Done.\n',
      ].join('\n\n'),
    })
  },
)

test('models come from the endpoint, and an endpoint with no list still works', async () => {
  const listed = await startAgent({}, { model: 'claude-sonnet-5-6' })
  expect((await listed.conversations.models('anthropic')).models).toMatchObject([
    { name: 'Claude Opus 5.6' },
    {},
    { efforts: [] },
  ])
  expect(listed.summary().usage.contextLimit).toBe(1_000_000)

  const bare = await startAgent({}, { model: 'claude-haiku-4-5', effort: 'high' }, { listsModels: false })
  expect((await bare.conversations.models('anthropic')).models.map(({ id }) => id)).toEqual(
    expect.arrayContaining(['claude-opus-5-6', 'claude-haiku-4-5']),
  )
  expect(await bare.turn()).toEqual({ outcome: 'done' })
  await bare.conversations.configure(bare.id, { model: 'claude-nope-9' })
  expect((await bare.turn()).error).toContain('does not know the model claude-nope-9')
})

test('the known models are offered while the endpoint is down', async () => {
  const s = await startAgent()
  await s.api.close()
  const [first] = (await s.conversations.models('anthropic')).models
  expect(first).toMatchObject({ name: 'Claude Opus 5.6', efforts: expect.arrayContaining(['high']) })
})

test('a mention may name a line', async () => {
  const s = await startAgent({ 'a.txt': 'needle\n' })
  await s.turn('What about @a.txt:12?')
  expect(s.told()).toContain('needle')
})
