import { addressOf, type ProviderSetting } from '../../shared/provider-settings'
import { hashSync } from '../support/hash'
import type { Credentials } from './credentials'
import { createKeys, type Keys, type KeyStorages } from './keys'

export interface ProviderKeys {
  /** A key that was entered belongs to the provider's name and host, so a changed address does not get it. */
  of(name: string, setting: ProviderSetting): Keys
  /** What the environment, or the login shell's, holds under that name. */
  variable(name: string): Promise<string | undefined>
  /** Takes the providers' key variables out of the environment, so that no child process inherits one. */
  withhold(providers: Record<string, ProviderSetting> | undefined): void
  /** For the desktop app, which the command line starts. */
  withheld(): Record<string, string>
}

export function createProviderKeys(credentials: () => Promise<Credentials>, storages: KeyStorages): ProviderKeys {
  const withheld: Record<string, string> = {}
  const opened = new Map<string, Keys>()

  async function variable(name: string): Promise<string | undefined> {
    const { key, token, variables } = await credentials()
    const all = { ...variables, ...process.env, ...withheld, ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: token }
    return new Map(Object.entries(all)).get(name)?.trim() || undefined
  }

  return {
    variable,
    of(name, setting) {
      const { keyVariable } = setting
      const slot = `api-key-${hashSync(`${name} ${new URL(addressOf(setting)).origin}`).slice(0, 16)}`
      const fromEnvironment = async (): Promise<Credentials> => ({ key: keyVariable && (await variable(keyVariable)) })
      const keys = opened.get(`${slot} ${keyVariable}`) ?? createKeys(fromEnvironment, storages, slot)
      opened.set(`${slot} ${keyVariable}`, keys)
      return keys
    },
    withhold(providers = {}) {
      for (const { keyVariable: name = '' } of Object.values(providers)) {
        if (!Object.hasOwn(process.env, name)) continue
        withheld[name] = process.env[name] ?? ''
        delete process.env[name]
      }
    },
    withheld: () => ({ ...withheld }),
  }
}
