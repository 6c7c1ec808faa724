import { UserError } from '../support/errors'
import type { Guest } from './guest'

/** A failure that the person mends in a terminal. */
export class GuestSetupError extends UserError {
  constructor(
    readonly step: 'install' | 'sign-in',
    message: string,
  ) {
    super(message)
  }
}

export function notInstalled({ title, command, install }: Guest): GuestSetupError {
  const next = install ? `Install it with: ${install}` : 'Install it, or correct its command in the settings.'
  return new GuestSetupError('install', `${title} cannot start, because ${command} was not found. ${next}`)
}

/** `ways` are the guest's own words for how to sign in. */
export function notSignedIn({ title, signIn }: Guest, said: string, ways: string[]): GuestSetupError {
  const offered = ways.length > 0 ? ` It offers: ${ways.join('; ')}.` : ''
  const next = signIn ? `To sign in, run this in a terminal: ${signIn}` : `Sign in with its own program.${offered}`
  const cause = /^authentication required\.?$/i.test(said) ? '' : ` It says: ${said.replace(/\.?$/, '.')}`
  return new GuestSetupError('sign-in', `${title} is not signed in.${cause} ${next}`)
}
