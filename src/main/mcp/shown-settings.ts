import type { SettingsView } from '../../shared/settings'
import type { SettingsFile } from '../../shared/settings-schema'

function stripped<Values extends Pick<SettingsFile, 'mcpServers'>>(values: Values): Values {
  if (!values.mcpServers) return values
  const servers = Object.entries(values.mcpServers).map(
    ([name, server]) => [name, { ...server, ['command' in server ? 'env' : 'headers']: undefined }] as const,
  )
  return { ...values, mcpServers: Object.fromEntries(servers) }
}

/** For the window, which never needs the variables and headers of the person's servers. They often hold a key. */
export const withoutServerSecrets = (view: SettingsView): SettingsView => ({
  ...view,
  effective: stripped(view.effective),
  user: { ...view.user, values: stripped(view.user.values) },
})
