import { BUILT_IN_PROVIDER, settingOf, type ProviderSettings } from './provider-settings'
import { DEFAULT_SETTINGS } from './settings-defaults'

/** The model that a conversation takes up with a provider. It is empty where the settings name none. */
export function defaultModelOf(settings: ProviderSettings & { model: string }, name: string): string {
  const isPreferred = name === (settings.provider ?? BUILT_IN_PROVIDER)
  if (isPreferred && settings.model !== DEFAULT_SETTINGS.model) return settings.model
  const setting = settingOf(settings, name)
  return setting ? (setting.model ?? '') : DEFAULT_SETTINGS.model
}
