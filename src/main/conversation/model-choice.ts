import { defaultModelOf } from '../../shared/default-model'
import { BUILT_IN_PROVIDER, providerNames } from '../../shared/provider-settings'
import type { Settings } from '../../shared/settings-schema'
import { UserError } from '../support/errors'
import type { ConversationState } from './log/state'

type Choice = Pick<ConversationState, 'provider' | 'model'>

export const providerOf = ({ provider = BUILT_IN_PROVIDER }: Pick<Choice, 'provider'>): string => provider

export function assertProvider(settings: Settings, name: string | undefined): void {
  const names = providerNames(settings)
  if (name === undefined || names.includes(name)) return
  throw new UserError(`There is no provider named ${name} in the settings. There is: ${names.join(', ')}.`)
}

export const firstChoice = (settings: Settings): Choice => ({
  provider: settings.provider,
  model: defaultModelOf(settings, providerOf(settings)),
})

/** Another provider brings its own model, unless one is named. */
export function changedChoice(settings: Settings, before: Choice, { provider, model }: Partial<Choice>): Choice {
  if (provider === undefined || provider === providerOf(before))
    return { provider: before.provider, model: model ?? before.model }
  assertProvider(settings, provider)
  return { provider, model: model ?? defaultModelOf(settings, provider) }
}
