import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createFetch } from '../../../src/main/network/fetch'
import { createAnthropicModel } from '../../../src/main/providers/anthropic'
import type { AnthropicAccess } from '../../../src/main/providers/anthropic-access'
import { traitsFromId } from '../../../src/main/providers/known-models'
import type { Message, ModelRequest, ReplyProgress } from '../../../src/main/providers/model'
import { call, startScriptedApi, thinking } from '../../support/scripted-api'

const user = (text: string): Message => ({ role: 'user', content: [{ type: 'text', text }] })

const modelAt = (access: AnthropicAccess) => createAnthropicModel({ access: async () => access, fetch: createFetch() })

async function connect(options: { listsModels?: boolean; key?: string } = {}) {
  const api = await startScriptedApi({ listsModels: options.listsModels })
  onTestFinished(api.close)
  const model = modelAt({ baseUrl: api.url, key: options.key ?? api.key })
  const progress: ReplyProgress[] = []
  const ask = (request: Partial<ModelRequest> = {}) =>
    model.reply(
      {
        model: traitsFromId('claude-opus-5-6'),
        effort: null,
        system: 'Help.',
        tools: [],
        messages: [user('Hi')],
        ...request,
      },
      { signal: new AbortController().signal, onProgress: (piece) => progress.push(piece) },
    )
  return { api, model, ask, progress }
}

test('a reply streams, and is put together with its thinking and calls', async () => {
  const { api, ask, progress } = await connect()
  const read = call('Read', { file_path: 'a b.txt' })
  api.reply(thinking('Let me see'), 'Two words', read).slowly(1)
  expect(await ask()).toMatchObject({
    stopReason: 'tool_use',
    content: [{ thinking: 'Let me see', signature: expect.stringMatching(/./) }, { text: 'Two words' }, read],
  })
  expect(progress.map(({ kind }) => kind).join()).toBe('thinking,thinking,thinking,text,text,call')
})

test('the scripted service refuses what the real one refuses', async () => {
  const { api, ask } = await connect()
  const read = call('Read', {})
  api.reply(thinking('Hm'), read)
  const { content } = await ask()
  const said: Message = { role: 'assistant', content }
  const result: Message = { role: 'user', content: [{ type: 'tool_result', tool_use_id: read.id, content: 'x' }] }
  const faults: [Partial<ModelRequest>, RegExp][] = [
    [{ messages: [user('Changed'), said, result] }, /different conversation/],
    [{ messages: [user('Hi'), said, result], system: 'Changed.' }, /different conversation/],
    [{ messages: [user('Hi'), { role: 'assistant', content: content.slice(1) }, result] }, /sent back/],
    [{ messages: [user('Hi'), said, user('No result')] }, /no tool_result/],
    [{ messages: [user('Hi'), said] }, /prefill/],
    [{ messages: [user(' ')] }, /must not be empty/],
    [{ messages: [user('\ud800')] }, /surrogate/],
    [{ model: { ...traitsFromId('claude-opus-5-6'), thinking: 'budget' } }, /thinking.type/],
    [{ model: { ...traitsFromId('claude-haiku-4-5'), efforts: ['low'] }, effort: 'low' }, /effort/],
  ]
  for (const [request, fault] of faults) await expect(ask(request)).rejects.toThrow(fault)
  await expect(ask({ messages: [user('Hi'), said, result] })).resolves.toMatchObject({ stopReason: 'end_turn' })
})

test('each model is sent only the parameters that it takes', async () => {
  const { api, ask } = await connect()
  for (const { id } of api.models) await ask({ model: traitsFromId(id), effort: 'xhigh' })
  expect(api.requests.map(({ body }) => [body.thinking?.type, body.output_config?.effort])).toEqual([
    ['adaptive', 'xhigh'],
    ['adaptive', 'xhigh'],
    ['enabled', undefined],
  ])
})

test('the list gives what each model takes, and is empty where the endpoint has none', async () => {
  expect((await (await connect()).model.list()).slice(1)).toMatchObject([
    { id: 'claude-sonnet-5-6', thinking: 'adaptive', contextLimit: 1_000_000 },
    { name: 'Claude Haiku 4.5', thinking: 'budget', efforts: [] },
  ])
  expect(await (await connect({ listsModels: false })).model.list()).toEqual([])
})

test('failures are told apart by whether another try can help', async () => {
  const { api, ask } = await connect()
  const cases: [() => unknown, object][] = [
    [() => api.fail(429, { retryAfter: 7 }), { failure: 'busy', retryAfterMs: 7000 }],
    [() => api.fail(429, { errorCode: 'enforced_spend_limit_reached' }), { failure: 'refused' }],
    [() => api.fail(529), { failure: 'busy', message: 'The service is overloaded.' }],
    [() => api.fail(500), { failure: 'busy' }],
    [() => api.fail(413), { failure: 'too-long' }],
    [() => api.fail(400, { errorCode: 'media_processing_failed' }), { failure: 'unusable-history' }],
    [
      () => api.fail(402, { message: 'No credit' }),
      { failure: 'refused', message: expect.stringContaining('No credit') },
    ],
    [() => api.reply('Half').broken('overloaded'), { failure: 'busy' }],
    [() => api.reply('Half').broken('dropped'), { failure: 'busy' }],
    [() => api.reply('Half').broken('closed'), { failure: 'busy' }],
  ]
  for (const [script, error] of cases) {
    script()
    await expect(ask()).rejects.toMatchObject(error)
  }
})

test('with no key nothing is sent, whatever other credentials there are', async () => {
  const { api, ask, model } = await connect({ key: '' })
  vi.stubEnv('ANTHROPIC_AUTH_TOKEN', api.key)
  onTestFinished(() => void vi.unstubAllEnvs())
  await expect(ask()).rejects.toThrow('There is no API key')
  expect(await model.list()).toEqual([])
  expect(api.requests).toEqual([])
})

test('a key that cannot be a header is refused without being quoted', async () => {
  const { ask } = await connect({ key: 'sk-secret\u200b' })
  await expect(ask()).rejects.toThrow(/^The API key holds a character that no key has\. Enter it again\.$/)
})

async function modelBehind(answer: RequestListener, access: AnthropicAccess = { key: 'key' }) {
  const server = createServer(answer).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return modelAt({ ...access, baseUrl: url })
}

test('an answer that a gateway compressed is read', async () => {
  const model = await modelBehind((_, response) => {
    response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' })
    response.end(gzipSync(JSON.stringify({ data: [{ id: 'packed', display_name: 'Packed' }], has_more: false })))
  })
  expect(await model.list()).toMatchObject([{ id: 'packed', name: 'Packed' }])
})

test('a redirect is not followed', async () => {
  const asked: string[] = []
  const model = await modelBehind((request, response) => {
    asked.push(request.url!)
    response.writeHead(307, { location: '/elsewhere' }).end()
  })
  await expect(model.list()).rejects.toThrow('307')
  expect(asked).toEqual([expect.stringContaining('/v1/models')])
})

test.each([
  [{ key: 'k' }, { authorization: 'Bearer k', 'x-api-key': 'k' }],
  [{ token: 't' }, { authorization: 'Bearer t', 'x-api-key': undefined }],
  [{ key: 'k', workspace: 'wrkspc_1' }, { 'anthropic-workspace-id': 'wrkspc_1' }],
  [
    { key: 'k', headers: 'X-Team: a: b\r\n\nAuthorization: Basic z' },
    { 'x-team': 'a: b', authorization: 'Basic z' },
  ],
])('a gateway gets %j as it expects', async (access, expected) => {
  let received = {}
  const model = await modelBehind((request, response) => {
    received = Object.fromEntries(Object.keys(expected).map((name) => [name, request.headers[name]]))
    response.writeHead(404).end()
  }, access)
  await model.list()
  expect(received).toEqual(expected)
})

test('a custom header that cannot be sent is refused without being quoted', async () => {
  await expect(modelAt({ key: 'k', headers: 'A: b\nsecret' }).list()).rejects.toThrow(
    /^Line 2 of ANTHROPIC_CUSTOM_HEADERS is not a header such as Name: value\.$/,
  )
})

test('a key that needs its workspace says where to name it', async () => {
  const { api, ask } = await connect()
  api.fail(400, { message: 'anthropic-workspace-id is required for this key' })
  await expect(ask()).rejects.toThrow('ANTHROPIC_WORKSPACE_ID')
})

test.each([
  'anthropic/claude-opus-4.8',
  'us.anthropic.claude-opus-4-8-20260101-v1:0',
  'claude-opus-4-8@20260101',
  'Claude-4.8-Opus',
])('%s is known for what it is', (id) => {
  expect(traitsFromId(id)).toEqual({ ...traitsFromId('claude-opus-4-8'), id })
  expect(traitsFromId(id)).toMatchObject({ name: 'Claude Opus 4.8', thinking: 'adaptive' })
})

test.each([
  [400, 'prompt is too long: 201000 tokens > 200000 maximum', 'too-long'],
  [400, 'input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000', 'too-long'],
  [400, 'Input is too long for requested model.', 'too-long'],
  [400, "This model's maximum context length is 8192 tokens", 'too-long'],
  [400, 'Your input exceeds the context window of this model', 'too-long'],
  [400, 'request (9000 tokens) exceeds the available context size (4096 tokens)', 'too-long'],
  [400, 'The tokens to keep are greater than the context length', 'too-long'],
  [400, 'The input token count (2000000) exceeds the maximum number of tokens allowed', 'too-long'],
  [500, 'upstream said: context_length_exceeded', 'too-long'],
  [429, 'Too many tokens, please wait before trying again', 'busy'],
  [400, 'max_tokens: 128000 > 64000, which is the maximum allowed number of output tokens', 'refused'],
  [400, 'This model does not take an image', 'refused'],
  [400, 'messages.3.content.0: unexpected field', 'unusable-history'],
])('%i “%s” counts as %s', async (status, message, failure) => {
  const { api, ask } = await connect()
  api.fail(status, { message })
  await expect(ask()).rejects.toMatchObject({ failure })
})
