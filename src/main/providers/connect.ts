import { addressOf, type ProviderSetting } from '../../shared/provider-settings'
import type { Fetch } from '../network/fetch'
import type { Endpoint } from './endpoint'
import { ModelError, type Model } from './model'

/** Each API's library is loaded when it is first used. */
async function open(endpoint: Endpoint, fetch: Fetch): Promise<Model> {
  switch (endpoint.api) {
    case 'anthropic':
      return (await import('./anthropic-client')).openNamedConnection(endpoint, fetch)
    case 'openai-chat':
      return (await import('./ai-sdk/chat')).openChat(endpoint, fetch)
    case 'openai-responses':
      return (await import('./ai-sdk/responses')).openResponses(endpoint, fetch)
    case 'gemini':
      return (await import('./ai-sdk/gemini')).openGemini(endpoint, fetch)
  }
}

/** A service may quote the key in its error. A short one would match ordinary words. */
function withoutKey(error: unknown, key = ''): unknown {
  if (key.length < 8 || !(error instanceof ModelError)) return error
  return new ModelError(error.failure, error.message.replaceAll(key, '[the key]'), error)
}

/** The key is asked for at each request, so a new one needs no restart. */
export function connectTo(
  name: string,
  setting: ProviderSetting,
  findKey: () => Promise<string | undefined>,
  fetch: Fetch,
): Model {
  let current: { key: string | undefined; connection: Model } | undefined

  async function through<Result>(work: (connection: Model) => Promise<Result>): Promise<Result> {
    const key = await findKey()
    if (!current || current.key !== key) {
      const endpoint = { name, api: setting.api, baseUrl: addressOf(setting), key, headers: setting.headers }
      current = { key, connection: await open(endpoint, fetch) }
    }
    try {
      return await work(current.connection)
    } catch (error) {
      if (!key && setting.keyVariable && error instanceof ModelError && error.failure === 'key')
        throw new ModelError('key', `There is no API key for ${name}. Add one, or set ${setting.keyVariable}.`)
      throw withoutKey(error, key)
    }
  }

  return {
    reply: (request, options) => through((connection) => connection.reply(request, options)),
    list: () => through((connection) => connection.list()),
  }
}
