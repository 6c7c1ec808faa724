import type { Handlers } from '../../../shared/command'
import type { guestCommands, GuestInfo } from '../../../shared/guest'
import { findProgram, listGuests, type Guest } from '../../guests/guest'
import { KnownOptions } from '../../guests/known-options'
import { combineSettings } from '../../settings/user-settings'
import type { Report } from '../../support/errors'
import type { Profile } from '../profile'

/** Guests come only from the person's own settings, so no project need be open. */
export function guestHandlers({ home, userSettings }: Profile, report: Report): Handlers<typeof guestCommands> {
  const known = new KnownOptions(home, report)

  async function describe(guest: Guest): Promise<GuestInfo> {
    const { name, title, command, install, signIn, writable } = guest
    const isInstalled = (await findProgram(guest)) !== undefined
    return { name, title, command, install, signIn, writable, isInstalled, options: known.of(name) }
  }

  return { 'guest.list': () => Promise.all(listGuests(combineSettings(userSettings.view().values)).map(describe)) }
}
