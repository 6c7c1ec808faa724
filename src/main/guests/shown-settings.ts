import type { SettingsView } from '../../shared/settings'
import type { Settings } from '../../shared/settings-schema'

function stripped<Values extends Pick<Settings, 'agents'>>(values: Values): Values {
  if (!values.agents) return values
  const agents = Object.entries(values.agents).map(([name, agent]) => [name, { ...agent, env: undefined }] as const)
  return { ...values, agents: Object.fromEntries(agents) }
}

/** A guest's variables may hold its key, and the window has no use for them. */
export const withoutGuestSecrets = (view: SettingsView): SettingsView => ({
  ...view,
  effective: stripped(view.effective),
  user: { ...view.user, values: stripped(view.user.values) },
})
