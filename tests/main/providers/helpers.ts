import { expect, onTestFinished } from 'vitest'
import { createFetch } from '../../../src/main/network/fetch'
import type { Message, ModelReply, ModelRequest, ReplyProgress, UserBlock } from '../../../src/main/providers/model'
import { createProviders } from '../../../src/main/providers/providers'
import type { ProviderSetting } from '../../../src/shared/provider-settings'
import { startScriptedProvider } from '../../support/providers/scripted-provider'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
export const IMAGE = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } } as const

export const user = (...content: (string | UserBlock)[]): Message => ({
  role: 'user',
  content: content.map((block) => (typeof block === 'string' ? { type: 'text', text: block } : block)),
})

/** A reply as the log would hold it, and a result for each of its calls. */
export function answered({ content, provenance }: ModelReply, ...attached: (typeof IMAGE)[]): Message[] {
  const results = content
    .filter((block) => block.type === 'tool_use')
    .map(({ id }): UserBlock => ({
      type: 'tool_result',
      tool_use_id: id,
      content: [{ type: 'text', text: 'ok' }, ...attached],
    }))
  return [{ role: 'assistant', content, ...provenance }, user(...results, 'Go on')]
}

/** It fails the test if it has to refuse a request. */
export async function serve(...args: Parameters<typeof startScriptedProvider>) {
  const server = await startScriptedProvider(...args)
  onTestFinished(async () => {
    await server.close()
    expect(server.refusals).toEqual([])
  })
  return server
}

export function providerAt(setting: ProviderSetting, model: string, key?: string, fetch = createFetch()) {
  const provider = createProviders({
    settings: () => ({ providers: { other: setting } }),
    anthropicAccess: async () => ({}),
    keyOf: async () => key,
    fetch,
  }).get('other')
  const progress: ReplyProgress[] = []
  const ask = (request: Partial<ModelRequest> = {}, signal = new AbortController().signal) =>
    provider.reply(
      { model: provider.traitsOf(model), effort: null, system: 'Help.', tools: [], messages: [user('Hi')], ...request },
      { signal, onProgress: (piece) => progress.push(piece) },
    )
  return { provider, ask, progress }
}

export async function connect(...args: Parameters<typeof serve>) {
  const server = await serve(...args)
  return { server, ...providerAt(server.setting, server.model, args[1]?.key) }
}
