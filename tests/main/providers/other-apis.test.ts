import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createFetch } from '../../../src/main/network/fetch'
import { chunk } from '../../support/providers/chat'
import { responses } from '../../support/providers/responses'
import { OTHER_APIS } from '../../support/providers/scripted-provider'
import { startScriptedApi } from '../../support/scripted-api'
import { answered, connect, IMAGE, providerAt, serve, user } from './helpers'

const READ = { name: 'Read', input: { file_path: 'a b.txt' } }
const KEY = 'key-of-the-provider'

describe.each(OTHER_APIS)('over %s', (api) => {
  test('a reply streams, and its reasoning, calls and images go back as the service wants them', async () => {
    const { server, ask, progress } = await connect(api, { key: KEY })
    server.reply({ thinking: 'Let me see', text: 'Two words', calls: [READ, READ] })
    const reply = await ask({ messages: [user(IMAGE, 'Hi')] })
    const call = { ...READ, id: expect.stringMatching(/^[a-z\d]{9}$/) }
    expect(reply).toMatchObject({
      stopReason: 'tool_use',
      content: [{ thinking: 'Let me see' }, { text: 'Two words' }, call, call],
      tokens: { inputTokens: Math.ceil(server.last().sent.length / 4) - 3, cacheReadTokens: 3, outputTokens: 7 },
    })
    expect(progress.map(({ kind }) => kind).join()).toBe('thinking,thinking,text,text,call,call')
    expect(progress.slice(4)).toMatchObject(reply.content.slice(2).map((block) => ({ id: 'id' in block && block.id })))

    await ask({ messages: [user(IMAGE, 'Hi'), ...answered(reply, IMAGE)] })
    expect(server.last().sent).toContain('Let me see')
    expect(server.last().sent).not.toContain('skip_thought_signature')
    expect(server.last().sent.match(/(;base64,|"data":")iVBOR/g)).toHaveLength(3)
  })

  test('no call passes for whole when its reply was cut off, or its input is no object', async () => {
    const { server, ask } = await connect(api)
    server.reply({ calls: [READ], end: 'length' }, { calls: [READ], end: 'closed' }, { calls: [READ], end: 'dropped' })
    expect((await ask()).stopReason).toBe('max_tokens')
    await expect(ask()).rejects.toMatchObject({ failure: 'busy' })
    await expect(ask()).rejects.toMatchObject({ failure: 'busy' })

    server.reply({ calls: ['{"path": "a', '[1]', ''].map((input) => ({ name: 'LS', input })) })
    const calls = (await ask()).content.filter((block) => block.type === 'tool_use')
    expect(calls.map(({ input, isMalformed }) => [input, isMalformed])).toEqual([
      [{}, true],
      [{}, true],
      [{}, undefined],
    ])
  })

  test('failures are told apart by whether another try can help, and none is tried again unseen', async () => {
    const { server, ask } = await connect(api, { key: KEY })
    const error = (message: string, more = {}) => ({ error: { message, ...more } })
    const cases: [Parameters<typeof server.fail>, object][] = [
      [[429, error('Slow down'), { 'retry-after': '7' }], { failure: 'busy', retryAfterMs: 7000 }],
      [[429, error('Quota', { details: [{ retryDelay: '12s' }] })], { failure: 'busy', retryAfterMs: 12_000 }],
      [[429, error('Pay', { code: 'insufficient_quota' })], { failure: 'refused' }],
      [[502, '<html>Bad gateway</html>'], { failure: 'busy' }],
      [[400, error(`${KEY} may not`)], { message: 'The service refused the request: [the key] may not' }],
      [[200, '<html>Sign in</html>'], { failure: 'refused', message: expect.stringContaining('sent no stream') }],
      [[307, {}, { location: '/elsewhere' }], { failure: 'refused' }],
    ]
    for (const [failure, expected] of cases) {
      server.fail(...failure)
      await expect(ask()).rejects.toMatchObject(expected)
    }
    expect(server.requests).toHaveLength(cases.length)
    await expect(ask({ messages: [user('word '.repeat(110_000))] })).rejects.toMatchObject({ failure: 'too-long' })
    await expect(providerAt(server.setting, 'nope', KEY).ask()).rejects.toThrow('does not know the model nope')
    await expect(providerAt(server.setting, server.model, 'wrong').ask()).rejects.toMatchObject({ failure: 'key' })
    await server.close()
    await expect(providerAt(server.setting, server.model).ask()).rejects.toThrow(/Could not reach|dropped/)
  })

  test("the list and a reply go by the profile's fetch, and Stop ends a reply midway", async () => {
    const server = await serve(api)
    const given = vi.fn(createFetch())
    const { provider, ask, progress } = providerAt(server.setting, server.model, undefined, given)
    const stop = new AbortController()
    await provider.prepare('')
    server.reply({ text: 'Half', end: 'held' })
    const reply = ask({}, stop.signal)
    await expect.poll(() => progress.map(({ text }) => text).join(''), { interval: 5 }).toBe('Half')
    stop.abort()
    await expect(reply).rejects.toMatchObject({ name: 'AbortError' })
    expect(given).toHaveBeenCalledTimes(server.allHeaders.length)
  })

  test('with no key none is sent, whatever the environment holds, and its headers are', async () => {
    for (const name of ['OPENAI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY']) vi.stubEnv(name, 'not-for-this-server')
    onTestFinished(() => void vi.unstubAllEnvs())
    const server = await serve(api)
    await providerAt({ ...server.setting, headers: { 'X-Team': 'a' } }, server.model).ask()
    expect(server.last().headers['x-team']).toBe('a')
    expect(JSON.stringify(server.last())).not.toContain('not-for-this-server')
  })
})

describe('Chat Completions', () => {
  const piece = (fields: object, json: string, name?: string) =>
    chunk({ tool_calls: [{ ...fields, function: { name, arguments: json } }] })

  test.each([
    ['no ids', [piece({ index: 0 }, '{"a":1}', 'A'), piece({ index: 1 }, '{"b":2}', 'B')]],
    ['no index', [piece({ id: 'x' }, '{"a":1}', 'A'), piece({ id: 'y' }, '{"b":2}', 'B')]],
    [
      'one index and id twice',
      [piece({ index: 0, id: 'x' }, '{"a":1}', 'A'), piece({ index: 0, id: 'x' }, '{"b":2}', 'B')],
    ],
  ])('calls that come with %s, and end with "stop", are two calls', async (_, pieces) => {
    const { server, ask } = await connect('openai-chat')
    server.stream(...pieces, chunk({}, 'stop'))
    const reply = await ask()
    expect(reply).toMatchObject({ stopReason: 'tool_use', content: [{ input: { a: 1 } }, { input: { b: 2 } }] })
    await ask({ messages: [user('Hi'), ...answered(reply)] })
  })

  test('a second finish does not undo the first, and an error inside the stream counts', async () => {
    const { server, ask } = await connect('openai-chat')
    const call = piece({ index: 0, id: 'x' }, '{}', 'LS')
    server.stream(call, chunk({}, 'length'), chunk({}, 'stop'))
    expect((await ask()).stopReason).toBe('max_tokens')
    for (const end of [
      [chunk({}, 'error'), chunk({}, 'stop')],
      [chunk({}, 'abort')],
      [{ error: { code: 502, message: 'Gone' } }],
    ]) {
      server.stream(call, ...end)
      await expect(ask()).rejects.toMatchObject({ failure: 'busy' })
    }
    server.stream({ error: { code: 400, message: "This model's maximum context length is 65536 tokens" } })
    await expect(ask()).rejects.toMatchObject({ failure: 'too-long', contextLimit: 65_536 })
  })

  test("OpenRouter's reasoning details go back whole, and only to the model that signed them", async () => {
    const { server, ask, provider } = await connect('openai-chat', { model: 'maker/one' })
    server.models.push({ id: 'mistral-large', context: 131_072 })
    server.reply({ thinking: 'Let me see', calls: [READ] })
    const messages = [user('Hi'), ...answered(await ask())]
    await ask({ messages })
    expect(server.last().body.messages[2].reasoning_details).toMatchObject([{ text: 'Let me see' }])
    await ask({ messages, model: provider.traitsOf('mistral-large') })
    expect(server.last().sent).not.toMatch(/Let me see|sig-/)
  })

  test("Gemini's signature on a call goes back on that call", async () => {
    const { server, ask } = await connect('openai-chat')
    const extra_content = { google: { thought_signature: 'signed' } }
    server.stream(piece({ id: 'x', extra_content }, '{}', 'LS'), chunk({}, 'stop'))
    await ask({ messages: [user('Hi'), ...answered(await ask())] })
    expect(server.last().body.messages[2].tool_calls).toMatchObject([{ id: 'x', extra_content }])
  })

  test('a model that takes no images or PDFs gets words in their place, and the person is told once', async () => {
    const { server, ask } = await connect('openai-chat')
    server.models[0].takesImages = false
    const pdf = {
      type: 'document',
      source: { type: 'base64', media_type: 'application/pdf', data: 'JVBERg==' },
    } as const
    const reply = await ask({ messages: [user(IMAGE, pdf, 'Hi')] })
    expect(reply.caveats).toEqual([expect.stringContaining('no images'), expect.stringContaining('no PDFs')])
    expect(server.last().sent).toContain('An image that this model cannot take')
    expect((await ask({ messages: [user(IMAGE, pdf, 'Hi'), ...answered(reply)] })).caveats).toEqual([])
  })
})

describe('Responses', () => {
  test('reasoning that the service cannot read is dropped, then and from then on', async () => {
    const { server, ask } = await connect('openai-responses')
    server.reply({ thinking: 'Old thought', calls: [READ] })
    const messages = [user('Hi'), ...answered(await ask())]
    server.fail(400, { error: { message: 'Not verified', code: 'invalid_encrypted_content' } })
    server.reply({ thinking: 'New thought', calls: [READ] })
    await ask({ messages: [...messages, ...answered(await ask({ messages }))] })
    expect(server.last().sent.match(/\w+ thought/g)).toEqual(['New thought'])
  })

  test('a model of an unknown name is asked to reason, and for no more than the service allows', async () => {
    const { server, ask } = await connect('openai-responses')
    server.fail(400, { error: { message: 'Your organization must be verified to generate reasoning summaries.' } })
    server.fail(400, { error: { message: 'Encrypted content is not supported with this model.' } })
    await ask()
    const include = ['reasoning.encrypted_content']
    expect(server.requests.map(({ body }) => [body.reasoning, body.include])).toEqual([
      [{ summary: 'auto' }, include],
      [undefined, include],
      [undefined, undefined],
    ])
  })

  test('a reply that is incomplete for any reason is cut off, and reasoning alone is not sent back', async () => {
    const { server, ask } = await connect('openai-responses')
    const begun = responses.chunksOf({ calls: [READ], end: 'closed' }, server.models[0], 0)
    const usage = { input_tokens: 1, output_tokens: 1 }
    server.stream(...begun, { type: 'response.incomplete', response: { usage, incomplete_details: { reason: 'new' } } })
    expect((await ask()).stopReason).toBe('max_tokens')
    server.reply({ thinking: 'Only this', end: 'length' })
    await ask({ messages: [user('Hi'), ...answered(await ask())] })
    expect(server.last().sent).not.toContain('Only this')
  })
})

test("Gemini's signature on an empty text is kept, and a call that it calls malformed is thrown away", async () => {
  const { server, ask } = await connect('gemini')
  await ask({ messages: [user('Hi'), ...answered(await ask())], effort: 'high' })
  const { contents, generationConfig } = server.last().body
  expect(contents[1].parts).toEqual([{ text: 'Done.', thoughtSignature: expect.stringContaining('sig-') }])
  expect(generationConfig.thinkingConfig).toEqual({ includeThoughts: true, thinkingLevel: 'high' })
  server.stream({ candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] })
  expect((await ask()).stopReason).toBe('schema_enforcement_failed')
})

test("a named provider over Anthropic's API gets its own key, or none, and nothing of the built-in one's", async () => {
  const api = await startScriptedApi()
  onTestFinished(api.close)
  const { ask } = providerAt({ api: 'anthropic', baseUrl: `${api.url}/v1/` }, 'claude-opus-5-6', api.key)
  expect((await ask()).stopReason).toBe('end_turn')

  for (const name of ['API_KEY', 'AUTH_TOKEN', 'WORKSPACE_ID']) vi.stubEnv(`ANTHROPIC_${name}`, 'built-in')
  onTestFinished(() => void vi.unstubAllEnvs())
  const server = await serve('openai-chat')
  await expect(providerAt({ ...server.setting, api: 'anthropic' }, 'any').ask()).rejects.toThrow('does not know')
  expect(JSON.stringify(server.allHeaders)).not.toMatch(/built-in|authorization|api-key/)
})
