import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bash, edit, read, startAgent, write } from '../../support/conversations'
import { call, startScriptedApi, thinking } from '../../support/scripted-api'

test('a turn reads, edits and answers, with its thinking shown and its prefix cached', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' })
  s.api.reply(thinking('I will look first.'), read('a.txt'))
  s.api.reply({ type: 'thinking', thinking: '' }, { type: 'redacted_thinking', data: 'x' }, edit('a.txt', 'one', 'two'))
  s.api.reply('It says **two** now.').slowly(1)

  expect(await s.turn('Change it\nplease')).toEqual({ outcome: 'done' })
  expect(s.text('a.txt')).toBe('two\n')
  expect(await s.items()).toMatchObject([
    { kind: 'user', text: 'Change it\nplease' },
    { kind: 'thinking', text: 'I will look first.' },
    { kind: 'tool', name: 'Read', status: 'done' },
    { kind: 'tool', name: 'Edit', status: 'done', input: { new_string: 'two' } },
    { kind: 'reply', text: 'It says **two** now.' },
  ])
  expect(s.events.flatMap((event) => (event.type === 'conversation.delta' ? [event.text] : []))).toEqual([
    'says ',
    '**two** ',
    'now.',
  ])
  const { title, usage, activity } = s.summary()
  expect({ title, activity }).toEqual({ title: 'Change it', activity: { kind: 'idle' } })
  expect(usage.cacheReadTokens).toBeGreaterThan(usage.cacheWriteTokens)
  expect(usage.contextTokens).toBeGreaterThan(usage.cacheWriteTokens)
  expect(s.workspace.entriesAfter(0)).toMatchObject([{ author: 'agent', conversation: s.id, turnTitle: 'Change it' }])
})

test('what was sent stays as it was across a restart, a change of mode and a change of model', async () => {
  const s = await startAgent({ 'a.txt': 'one\n' })
  s.api.reply(read('a.txt'))
  await s.turn()
  const before = s.api.requests.at(-1)!.body

  const next = await s.restart()
  await next.conversations.configure(s.id, { mode: 'draft', model: 'claude-sonnet-5-6', effort: 'max' })
  s.api.reply(edit('a.txt', 'one', 'two'))
  await next.chat(s.id).turn('More')
  const { body, results } = s.api.requests.at(-1)!
  expect(body).toMatchObject({
    system: before.system,
    tools: before.tools,
    model: 'claude-sonnet-5-6',
    output_config: { effort: 'max' },
  })
  expect(body.messages.slice(0, before.messages.length)).toEqual(before.messages)
  expect(results).toMatchObject([{ isError: true, text: expect.stringMatching(/read/i) }])
})

test('malformed and unknown calls are answered, and text that the service would refuse is mended', async () => {
  const s = await startAgent()
  s.api.reply(' ', call('Write', '{"file_path": "a.txt", "content": oops}'), call('Fly', {}), call('Read', '[1]'))
  expect(await s.turn('Half a pair: \ud83d')).toEqual({ outcome: 'done' })
  expect(s.api.requests[1].results.map(({ isError }) => isError)).toEqual([true, true, true])
  expect(existsSync(join(s.root, 'a.txt'))).toBe(false)
})

describe('stop reasons', () => {
  test('a reply cut off in a call runs none of its calls, and one cut off in its text goes on', async () => {
    const s = await startAgent()
    s.api.reply(write('whole.txt', 'x'), call('Write', '{"file_path":"cut.txt","content":"hal')).stoppedBy('max_tokens')
    s.api.reply('The first ha').stoppedBy('max_tokens')
    expect(await s.turn()).toEqual({ outcome: 'done' })
    expect(s.api.requests[1].results).toMatchObject(
      Array(2).fill({ isError: true, text: expect.stringContaining('cut off') }),
    )
    expect(s.told()).toContain('cut off')
    expect(s.workspace.entriesAfter(0)).toEqual([])
  })

  test('replies that keep being cut off end the turn', async () => {
    const s = await startAgent()
    for (let i = 0; i < 5; i++) s.api.reply('More').stoppedBy('max_tokens')
    expect(await s.turn()).toMatchObject({ outcome: 'failed', error: expect.stringContaining('output limit') })
    expect(s.api.unused()).toBe(1)
  })

  test('a pause is sent back untouched, and a reply that missed its schema is asked for again', async () => {
    const s = await startAgent()
    s.api.reply(write('a.txt', 'x')).stoppedBy('schema_enforcement_failed')
    s.api.reply('So far').stoppedBy('pause_turn')
    s.api.reply('The rest').stoppedBy('stop_sequence')
    expect(await s.turn()).toEqual({ outcome: 'done' })
    expect(s.api.requests.map(({ body }) => body.messages.map(({ role }) => role))).toEqual([
      ['user'],
      ['user'],
      ['user', 'assistant'],
    ])
    expect((await s.items()).map(({ kind }) => kind)).toEqual(['user', 'reply', 'reply'])
  })

  test.each([
    ['refusal', /declined.*Too risky/],
    ['something_new', /something_new/],
  ])('%s runs nothing, says why, and leaves a conversation that can go on', async (reason, message) => {
    const s = await startAgent()
    s.api.reply(write('a.txt', 'x')).stoppedBy(reason, 'Too risky')
    expect(await s.turn()).toMatchObject({ outcome: 'failed', error: expect.stringMatching(message) })
    expect(await s.turn('Then do this')).toEqual({ outcome: 'done' })
    expect(existsSync(join(s.root, 'a.txt'))).toBe(false)
  })

  test('an empty reply, and calls in a reply that says it has ended, do no harm', async () => {
    const s = await startAgent()
    s.api.reply(write('a.txt', 'x')).stoppedBy('end_turn')
    s.api.reply()
    await s.turn()
    expect(await s.itemsOf('status')).toMatchObject([{ text: expect.stringContaining('without a word') }])
    expect(await s.turn()).toEqual({ outcome: 'done' })
    expect(existsSync(join(s.root, 'a.txt'))).toBe(false)
  })
})

describe('failures', () => {
  test('a rate limit, an overload and a broken stream are tried again with a countdown', async () => {
    const s = await startAgent()
    s.api.reply('Half a rep', write('a.txt', 'x')).broken('dropped')
    s.api.fail(429, { retryAfter: 0 })
    s.api.fail(529, { retryAfter: 0 })
    s.api.reply('Whole')
    expect(await s.turn()).toEqual({ outcome: 'done' })
    const activities = s.events.flatMap((event) =>
      event.type === 'conversation.changed' ? [event.summary.activity] : [],
    )
    expect(activities.filter(({ kind }) => kind === 'retrying')).toMatchObject([
      { attempt: 1, at: expect.any(Number) },
      { attempt: 2, reason: 'The rate limit was reached.' },
      { attempt: 3, reason: 'The service is overloaded.' },
    ])
    expect(await s.items()).toMatchObject([{ kind: 'user' }, { kind: 'reply', text: 'Whole' }])
    expect(existsSync(join(s.root, 'a.txt'))).toBe(false)
  })

  test('trying ends when the service stays busy, or asks for a long wait', async () => {
    const s = await startAgent()
    for (let i = 0; i < 9; i++) s.api.fail(529, { retryAfter: 0 })
    expect((await s.turn()).error).toBe('The service is overloaded. Stet tried 9 times.')
    s.api.fail(429, { retryAfter: 3600 })
    expect((await s.turn()).error).toContain('60 minutes')
  })

  test.each([
    ['no key', { key: undefined }, /no API key/, 'key'],
    ['a wrong key', { key: 'sk-wrong' }, /key was refused/, 'key'],
    ['a dead endpoint', {}, /Could not reach http:\/\/127\.0\.0\.1:\d+ \(connect ECONNREFUSED/, undefined],
  ])('with %s the prompt is kept and can be tried again', async (name, fault, message, cause) => {
    const s = await startAgent()
    const dead = await startScriptedApi()
    await dead.close()
    Object.assign(s.access, name === 'a dead endpoint' ? { url: dead.url } : fault)
    expect(await s.turn('My long prompt')).toMatchObject({ outcome: 'failed', error: expect.stringMatching(message) })
    const [status] = await s.itemsOf('status')
    expect([status.tone, status.canRetry, status.cause]).toEqual(['error', true, cause])

    Object.assign(s.access, { key: s.api.key, url: s.api.url })
    await Promise.all([s.conversations.retry(s.id), s.conversations.retry(s.id)])
    expect(await s.idle()).toEqual({ outcome: 'done' })
    expect(s.told()).toBe('My long prompt')
    expect((await s.items()).map(({ kind }) => kind)).toEqual(['user', 'reply'])
    await expect(s.conversations.retry(s.id)).rejects.toThrow('nothing to try again')
  })
})

describe('Stop', () => {
  test('in mid-reply keeps the words, runs no call, and tells the agent', async () => {
    const s = await startAgent()
    s.api.reply('I was saying', write('a.txt', 'x')).held()
    await s.send('Go')
    await expect.poll(s.items).toMatchObject([{}, { text: 'I was saying' }, { kind: 'tool', partial: true }])
    await s.conversations.stop(s.id)
    expect(await s.idle()).toEqual({ outcome: 'stopped' })
    expect(await s.items()).toMatchObject([{ kind: 'user' }, { text: 'I was saying' }, { text: 'Stopped.' }])
    await s.turn('Never mind')
    expect(s.told()).toMatch(/stopped your last reply[^]*I was saying[^]*Never mind/)
    expect(existsSync(join(s.root, 'a.txt'))).toBe(false)
  })

  test('can be followed by Continue', async () => {
    const s = await startAgent()
    const reply = s.api.reply('…').held('start')
    await s.send('Go')
    await reply.request
    await s.conversations.stop(s.id)
    await s.conversations.retry(s.id)
    await s.idle()
    expect(await s.items()).toMatchObject([{ text: 'Go' }, { text: 'Done.' }])
  })

  test('before the first request, and in a countdown, loses no prompt', async () => {
    const s = await startAgent()
    await s.send('First')
    await s.conversations.stop(s.id)
    s.api.fail(429, { retryAfter: 200 })
    await s.send('Second')
    await expect.poll(() => s.summary().activity.kind).toBe('retrying')
    await s.conversations.stop(s.id)
    await s.turn('Third')
    expect(s.told()).toBe('First\nSecond\nThird')
  })

  test('at a waiting card answers "awaiting review", and the later decision arrives as a notice', async () => {
    const s = await startAgent({}, { mode: 'review' })
    s.api.reply(write('a.txt', 'x'), bash('touch ran'))
    await s.send('Go')
    await s.card()
    expect(s.summary().waiting).toBe(1)
    await s.conversations.stop(s.id)
    await s.decide('accept')
    await s.turn('Go on')
    expect(s.told()).toMatch(/not applied, awaiting review[^]*accepted/i)
    expect([s.text('a.txt'), existsSync(join(s.root, 'ran'))]).toEqual(['x', false])
  })

  test.skipIf(process.platform === 'win32')('in a command ends it, and its output so far is on the card', async () => {
    const s = await startAgent()
    s.api.reply(bash('echo started; sleep 60'))
    await s.send('Go')
    await expect.poll(() => s.itemsOf('tool')).toMatchObject([{ status: 'running', text: 'started\n' }])
    await s.conversations.stop(s.id)
    expect(await s.itemsOf('tool')).toMatchObject([{ status: 'error', ending: 'stopped' }])
    expect(await s.turn()).toEqual({ outcome: 'done' })
  })
})

test('half a character in a reply is refused as input, and does not spoil the conversation', async () => {
  const s = await startAgent()
  s.api.reply('Half \ud83d', call('Write', { file_path: 'a.txt', content: '\ud83d' }))
  expect(await s.turn()).toEqual({ outcome: 'done' })
  expect(s.told()).toContain('half of a surrogate pair')
})
