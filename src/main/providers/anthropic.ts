import type { Fetch } from '../network/fetch'
import type { AnthropicAccess } from './anthropic-access'
import { ModelError, type Model } from './model'

const DEFAULT_ENDPOINT = 'https://api.anthropic.com'

export interface AnthropicOptions {
  access: () => Promise<AnthropicAccess>
  fetch: Fetch
}

/** The key and the endpoint are asked for at each request, so a change to either needs no restart. */
export function createAnthropicModel({ access, fetch }: AnthropicOptions): Model {
  let current: { signature: string; connection: Model } | undefined

  async function connect(): Promise<Model | undefined> {
    const given = await access()
    // Given neither, the SDK would look for other credentials on this computer.
    if (!given.key && !given.token) return undefined
    const signature = JSON.stringify(given)
    if (current?.signature !== signature) {
      const { openConnection } = await import('./anthropic-client')
      current = { signature, connection: openConnection(given.baseUrl || DEFAULT_ENDPOINT, given, fetch) }
    }
    return current.connection
  }

  return {
    async reply(request, options) {
      const connection = await connect()
      if (connection) return connection.reply(request, options)
      throw new ModelError('key', 'There is no API key. Add one, or set ANTHROPIC_API_KEY.')
    },
    load: connect,
    list: async () => (await connect())?.list() ?? [],
  }
}
