import { createFetch, type Fetch } from '../network/fetch'
import type { AnthropicAccess } from '../providers/anthropic-access'
import { createProviders, type Providers } from '../providers/providers'
import { openUserSettings, type UserSettings } from '../settings/user-settings'
import type { Report } from '../support/errors'
import type { Credentials } from './credentials'
import { openErrorLog } from './error-log'
import { createKeys, fileKeyStorage, type Keys, type KeyStorages } from './keys'
import { createProviderKeys, type ProviderKeys } from './provider-keys'

/** What belongs to the person, whichever project is open. */
export interface Profile {
  home: string
  userSettings: UserSettings
  /** The built-in provider's. */
  keys: Keys
  providerKeys: ProviderKeys
  providers: Providers
  /** The process's variables over the login shell's, which it waits for. No child may inherit them whole. */
  environment(): Promise<NodeJS.ProcessEnv>
  fetch: Fetch
  log: Report
}

interface ProfileOptions {
  credentials?: () => Promise<Credentials>
  storages?: KeyStorages
  fetch?: Fetch
}

export async function anthropicAccessOf(keys: Keys, userSettings: UserSettings): Promise<AnthropicAccess> {
  // The credentials come first: they wait for the login shell, which may also name the endpoint.
  const { key, token, headers } = await keys.current()
  const { ANTHROPIC_BASE_URL: baseUrl, ANTHROPIC_WORKSPACE_ID: workspace } = process.env
  return { key, token, headers, workspace, baseUrl: baseUrl || userSettings.view().values.baseUrl }
}

export function openProfile(home: string, options: ProfileOptions = {}): Profile {
  const {
    credentials = () => Promise.resolve<Credentials>({}),
    storages = [fileKeyStorage(home)],
    fetch = createFetch(),
  } = options
  const keys = createKeys(credentials, storages)
  const providerKeys = createProviderKeys(credentials, storages)
  const userSettings = openUserSettings(home, ({ providers }) => providerKeys.withhold(providers))
  const providers = createProviders({
    settings: () => userSettings.view().values,
    anthropicAccess: () => anthropicAccessOf(keys, userSettings),
    keyOf: async (name, setting) => (await providerKeys.of(name, setting).current()).key,
    fetch,
  })
  const environment: Profile['environment'] = async () => ({ ...(await credentials()).variables, ...process.env })
  return { home, userSettings, keys, providerKeys, providers, environment, fetch, log: openErrorLog(home) }
}
