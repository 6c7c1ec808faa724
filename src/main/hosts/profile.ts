import { openUserSettings, type UserSettings } from '../settings/user-settings'
import type { Report } from '../support/errors'
import { openErrorLog } from './error-log'
import { createKeys, fileVault, type Keys, type Vault } from './keys'

/** What belongs to the person, whichever project is open. */
export interface Profile {
  home: string
  userSettings: UserSettings
  keys: Keys
  log: Report
}

export function openProfile(
  home: string,
  environmentKey?: string,
  vaults: [Vault, ...Vault[]] = [fileVault(home)],
): Profile {
  return {
    home,
    userSettings: openUserSettings(home),
    keys: createKeys(environmentKey, vaults),
    log: openErrorLog(home),
  }
}
