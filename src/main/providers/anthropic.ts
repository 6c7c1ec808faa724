import { ModelError, type Model } from './model'

const DEFAULT_ENDPOINT = 'https://api.anthropic.com'

export interface AnthropicOptions {
  apiKey: () => Promise<string | undefined>
  baseUrl: () => string | undefined
}

/** Loads what the first request needs, for a caller that has to wait anyway. */
export async function loadAnthropicClient(): Promise<void> {
  await import('./anthropic-client')
  // Node loads its HTTP client when a part of it is first used.
  new Headers()
}

/** The key and the endpoint are asked for at each request, so a change to either needs no restart. */
export function createAnthropicModel({ apiKey, baseUrl }: AnthropicOptions): Model {
  let current: { key: string; endpoint: string; connection: Model } | undefined

  async function connect(): Promise<Model | undefined> {
    const key = await apiKey()
    // Given no key, the SDK would look for other credentials on this computer.
    if (!key) return undefined
    const endpoint = baseUrl() || DEFAULT_ENDPOINT
    if (current?.key !== key || current.endpoint !== endpoint) {
      const { openConnection } = await import('./anthropic-client')
      current = { key, endpoint, connection: openConnection(key, endpoint) }
    }
    return current.connection
  }

  return {
    async reply(request, options) {
      const connection = await connect()
      if (connection) return connection.reply(request, options)
      throw new ModelError('key', 'There is no API key. Add one, or set ANTHROPIC_API_KEY.')
    },
    list: async () => (await connect())?.list() ?? [],
  }
}
