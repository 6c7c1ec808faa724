import { createGoogleGenerativeAI } from '@ai-sdk/google'
import type { Fetch } from '../../network/fetch'
import type { Endpoint } from '../endpoint'
import { listGeminiModels } from '../listing'
import type { Model } from '../model'
import { effortOf, exchange, NO_KEY, streamFetchAt } from './exchange'
import { promptOf } from './prompt'

export function openGemini(endpoint: Endpoint, fetch: Fetch): Model {
  const options = { baseURL: endpoint.baseUrl, apiKey: NO_KEY, fetch: streamFetchAt(endpoint, fetch) }
  const provider = createGoogleGenerativeAI(options)
  return {
    list: () => listGeminiModels(endpoint, fetch),
    reply(request, listeners) {
      const { model, system, messages } = request
      const thinkingConfig = { includeThoughts: true, thinkingLevel: effortOf(request) }
      const call = {
        model: provider.languageModel(model.id),
        prompt: promptOf(system, messages, true),
        providerOptions: { google: model.thinking === 'none' ? {} : { thinkingConfig } },
      }
      return exchange(endpoint, request, call, listeners)
    },
  }
}
