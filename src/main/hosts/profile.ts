import { createFetch, type Fetch } from '../network/fetch'
import { openUserSettings, type UserSettings } from '../settings/user-settings'
import type { Report } from '../support/errors'
import type { Credentials } from './credentials'
import { openErrorLog } from './error-log'
import { createKeys, fileKeyStorage, type Keys, type KeyStorage } from './keys'

/** What belongs to the person, whichever project is open. */
export interface Profile {
  home: string
  userSettings: UserSettings
  keys: Keys
  fetch: Fetch
  log: Report
}

interface ProfileOptions {
  credentials?: () => Promise<Credentials>
  storages?: [KeyStorage, ...KeyStorage[]]
  fetch?: Fetch
}

export function openProfile(home: string, options: ProfileOptions = {}): Profile {
  const { credentials = () => Promise.resolve({}), storages = [fileKeyStorage(home)], fetch = createFetch() } = options
  return {
    home,
    userSettings: openUserSettings(home),
    keys: createKeys(credentials, storages),
    fetch,
    log: openErrorLog(home),
  }
}
