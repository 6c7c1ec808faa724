import type { ProviderSetting, ProviderSettings } from '../../shared/provider-settings'
import type { SettingsView } from '../../shared/settings'

export const withoutHeaders = (setting: ProviderSetting): ProviderSetting => ({ ...setting, headers: undefined })

function stripped<Values extends ProviderSettings>(values: Values): Values {
  if (!values.providers) return values
  const providers = Object.entries(values.providers).map(([name, setting]) => [name, withoutHeaders(setting)] as const)
  return { ...values, providers: Object.fromEntries(providers) }
}

/** For the window, which never needs a provider's headers. They may hold a key. */
export const withoutProviderSecrets = (view: SettingsView): SettingsView => ({
  ...view,
  effective: stripped(view.effective),
  user: { ...view.user, values: stripped(view.user.values) },
})
