import { openUserSettings, type UserSettings } from '../settings/user-settings'
import type { Report } from '../support/errors'
import { openErrorLog } from './error-log'
import { createKeys, fileKeyStorage, type Keys, type KeyStorage } from './keys'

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
  storages: [KeyStorage, ...KeyStorage[]] = [fileKeyStorage(home)],
): Profile {
  return {
    home,
    userSettings: openUserSettings(home),
    keys: createKeys(environmentKey, storages),
    log: openErrorLog(home),
  }
}
