import {
  BUILT_IN_PROVIDER,
  settingOf,
  type ProviderSetting,
  type ProviderSettings,
} from '../../shared/provider-settings'
import type { Fetch } from '../network/fetch'
import { createAnthropicModel, type AnthropicOptions } from './anthropic'
import { connectTo } from './connect'
import { traitsFromId } from './known-models'
import { ModelError } from './model'
import { ServedProvider, type Provider } from './provider'

export interface Providers {
  /** Never throws. One that is no longer in the settings says so when it is asked for a reply. */
  get(name?: string): Provider
}

export interface ProvidersOptions {
  settings: () => ProviderSettings
  /** For the built-in provider. */
  anthropicAccess: AnthropicOptions['access']
  keyOf: (name: string, setting: ProviderSetting) => Promise<string | undefined>
  fetch: Fetch
}

function missingProvider(name: string): Provider {
  const error = new ModelError('refused', `The provider ${name} is no longer in the settings. Choose another model.`)
  return {
    traitsOf: traitsFromId,
    prepare: (chosen) => Promise.resolve(chosen),
    offer: () => Promise.resolve({ models: [], problem: error.message }),
    reply: () => Promise.reject(error),
  }
}

export function createProviders({ settings, anthropicAccess, keyOf, fetch }: ProvidersOptions): Providers {
  const builtIn = new ServedProvider(createAnthropicModel({ access: anthropicAccess, fetch }))
  const named = new Map<string, { signature: string; provider: Provider }>()
  return {
    get(name = BUILT_IN_PROVIDER) {
      const setting = settingOf(settings(), name)
      if (!setting) return name === BUILT_IN_PROVIDER ? builtIn : missingProvider(name)
      const signature = JSON.stringify(setting)
      const known = named.get(name)
      if (known?.signature === signature) return known.provider
      const provider = new ServedProvider(
        connectTo(name, setting, () => keyOf(name, setting), fetch),
        { name, setting },
      )
      named.set(name, { signature, provider })
      return provider
    },
  }
}
