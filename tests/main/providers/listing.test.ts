import { expect, test } from 'vitest'
import { connect, providerAt, serve } from './helpers'

const LM_STUDIO = { models: [{ key: 'm', loaded_instances: [{ id: 'm', config: { context_length: 20_000 } }] }] }
const OLLAMA = { models: [{ name: 'm', context_length: 20_000 }] }

test.each([
  ['llama.cpp', { meta: { n_ctx: 20_000, n_ctx_train: 1e6 } }, {}],
  ['vLLM', { max_model_len: 20_000 }, {}],
  ['OpenRouter', { context_length: 1e6, top_provider: { context_length: 20_000 } }, {}],
  ['LM Studio', {}, { '/api/v1/models': () => LM_STUDIO }],
  ['Ollama', {}, { '/api/ps': () => OLLAMA }],
])('the context that %s really has is found, over either API', async (_, entry, pages) => {
  const server = await serve('openai-chat')
  Object.assign(server.pages, pages, { '/v1/models': () => ({ data: [{ id: 'm', ...entry }] }) })
  for (const api of ['openai-chat', 'anthropic'] as const) {
    const { provider } = providerAt({ ...server.setting, api }, 'm')
    expect(await provider.prepare('')).toBe('m')
    expect(['m', 'by-another-name'].map((id) => provider.traitsOf(id).contextLimit)).toEqual([20_000, 20_000])
  }
})

test('only models that can converse are offered, with a size only where it is known', async () => {
  const offered = async (...args: Parameters<typeof connect>) =>
    (await (await connect(...args)).provider.offer([])).models
  expect(await offered('gemini')).toEqual([
    { id: 'gemini-3.5-flash', name: 'gemini-3.5-flash', efforts: ['low', 'high'], contextLimit: 131_072 },
  ])
  expect(await offered('openai-responses', { model: 'gpt-5.2' })).toEqual([
    { id: 'gpt-5.2', name: 'gpt-5.2', efforts: ['low', 'medium', 'high'] },
  ])
})

test("OpenRouter's list says which models take tools and an effort, and their price, and Claude is asked to cache", async () => {
  const { server, provider, ask } = await connect('openai-chat', { model: 'anthropic/claude-opus-4.8' })
  const top_provider = { context_length: 1e6 }
  const data = [
    {
      id: server.model,
      top_provider,
      pricing: { prompt: '0.000002', completion: '0.00001' },
      supported_parameters: ['tools', 'reasoning'],
    },
    { id: 'plain', supported_parameters: [] },
  ]
  server.pages['/v1/models'] = () => ({ data })
  expect((await provider.offer([])).models).toMatchObject([{ name: 'Claude Opus 4.8' }])
  const { tokens, dollars } = await ask({ effort: 'low' })
  expect(dollars).toBeCloseTo(((tokens.inputTokens + tokens.cacheReadTokens) * 2 + tokens.outputTokens * 10) / 1e6, 9)
  expect(server.last().body).toMatchObject({ reasoning_effort: 'low', cache_control: { type: 'ephemeral' } })
})

test('a list that cannot be had says why, and with several models one has to be chosen', async () => {
  const server = await serve('openai-chat', { key: 'right' })
  server.models.push({ id: 'second', context: 50_000 })
  expect((await providerAt(server.setting, '', 'wrong').provider.offer([])).problem).toContain('key for other')
  expect((await providerAt({ ...server.setting, keyVariable: 'ITS_KEY' }, '').provider.offer([])).problem).toContain(
    'set ITS_KEY',
  )
  const { provider } = providerAt({ ...server.setting, contextLimit: 30_000 }, '', 'right')
  await expect(provider.prepare('')).rejects.toThrow('Choose a model for other. It has deepseek-coder, second.')
  expect(provider.traitsOf('second').contextLimit).toBe(30_000)
})

test('a reply is not trusted once the loaded model turns out to have cut the request', async () => {
  const { server, provider, ask } = await connect('openai-chat', { model: 'm' })
  server.pages['/v1/models'] = () => ({ data: [{ id: 'm' }] })
  server.pages['/api/ps'] = () => ({ models: server.requests.map(() => ({ name: 'm', context_length: 4096 })) })
  await provider.prepare('m')
  await expect(ask({ system: 'word '.repeat(4000) })).rejects.toThrow('a context of 4,096 tokens, which is too small')
})
