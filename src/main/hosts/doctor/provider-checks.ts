import { existsSync } from 'node:fs'
import type { KeyStatus } from '../../../shared/app'
import type { Finding } from '../../../shared/doctor'
import { providerTitle } from '../../../shared/provider-presets'
import { addressOf, MAKERS_ADDRESSES, providerNames, settingOf } from '../../../shared/provider-settings'
import { createAnthropicModel } from '../../providers/anthropic'
import { connectTo } from '../../providers/connect'
import { ModelError } from '../../providers/model'
import { messageOf } from '../../support/errors'
import { waitAtMost } from '../../support/patience'
import { encryptedKeyPath } from '../keys'
import { anthropicAccessOf, type Profile } from '../profile'

const PATIENCE_MS = 15_000

function placeOf({ source, path }: KeyStatus, variable: string | undefined): string {
  if (source === 'environment') return `Its key comes from ${variable}.`
  if (source === 'secret-store') return `Its key is in ${path}, encrypted by the system's secret store.`
  return source === 'file' ? `Its key is in ${path}, unencrypted.` : 'It has no key.'
}

/** Asks for the list of models, which costs nothing. Undefined for the built-in provider, while it is not set up. */
async function checkProvider(profile: Profile, name: string): Promise<Finding | undefined> {
  const { userSettings, providerKeys, fetch } = profile
  const setting = settingOf(userSettings.view().values, name)
  const keys = setting ? providerKeys.of(name, setting) : profile.keys
  const about = { topic: 'provider', name: providerTitle(name) } as const
  const status = await keys.status()
  const { key, token } = await keys.current()
  const variable = setting ? setting.keyVariable : token ? 'ANTHROPIC_AUTH_TOKEN' : 'ANTHROPIC_API_KEY'

  const encrypted = encryptedKeyPath(profile.home, keys.slot)
  if (!key && !token && existsSync(encrypted)) {
    return {
      ...about,
      status: 'limited',
      detail: `Its key is in ${encrypted}, which only the desktop app can decrypt.`,
      cure: `For the command line and the browser, set ${variable ?? 'the variable that its "keyVariable" names'}.`,
    }
  }
  if (!key && !token && !setting) return undefined
  const keyCure = `Enter a key in Settings${variable ? `, or set ${variable}` : ''}.`
  if (!key && setting?.keyVariable) return { ...about, status: 'broken', detail: 'It has no key.', cure: keyCure }

  const access = await anthropicAccessOf(keys, userSettings)
  const { origin } = new URL(setting ? addressOf(setting) : (access.baseUrl ?? MAKERS_ADDRESSES.anthropic))
  const model = setting
    ? connectTo(name, setting, () => Promise.resolve(key), fetch)
    : createAnthropicModel({ access: () => Promise.resolve(access), fetch })
  const place = placeOf(status, variable)
  const addressCure = 'Check that the service is up, and its address in Settings.'
  try {
    const models = await waitAtMost(PATIENCE_MS, model.list())
    if (!models) return { ...about, status: 'broken', detail: `${origin} does not answer. ${place}`, cure: addressCure }
    if (models.length === 0) {
      const cure = 'Name a model in Settings, and test the connection there.'
      return { ...about, status: 'limited', detail: `${origin} answers, and lists no model. ${place}`, cure }
    }
    const count = models.length === 1 ? '1 model' : `${models.length} models`
    return { ...about, status: 'ok', detail: `${origin} lists ${count}. ${place}` }
  } catch (error) {
    if (!(error instanceof ModelError)) throw error
    const isKey = error.failure === 'key'
    const cause = isKey ? `${origin} does not let Stet in.` : error.message
    return { ...about, status: 'broken', detail: `${cause} ${place}`, cure: isKey ? keyCure : addressCure }
  }
}

export async function checkProviders(profile: Profile): Promise<Finding[]> {
  const checks = providerNames(profile.userSettings.view().values).map((name) =>
    // Such as a key that cannot be read, which must not hide the other providers.
    checkProvider(profile, name).catch((error: unknown): Finding => ({
      topic: 'provider',
      name: providerTitle(name),
      status: 'broken',
      detail: messageOf(error),
    })),
  )
  const findings = (await Promise.all(checks)).filter((finding) => finding !== undefined)
  if (findings.length > 0) return findings
  const cure =
    'Connect one on the first screen, or set ANTHROPIC_API_KEY. Another agent, such as Claude Code, needs none.'
  return [{ topic: 'provider', name: 'Models', status: 'limited', detail: 'No provider is set up.', cure }]
}
