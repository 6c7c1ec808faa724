// What the menus do in the main process, so that it works with no window, or with one that cannot be drawn.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { app, clipboard, dialog, shell } from 'electron'
import { UserError } from '../../support/errors'
import { logPathOf } from '../error-log'
import type { Profile } from '../profile'
import { linkCommand } from './command-link'

const COMMAND_LINK = '/usr/local/bin/stet'

export const showLog = (home: string): void =>
  shell.showItemInFolder(existsSync(logPathOf(home)) ? logPathOf(home) : home)

export async function copyDiagnostics(profile: Profile, root: string | undefined): Promise<void> {
  const { examine } = await import('../doctor/doctor')
  await clipboard.writeText((await examine({ profile, root, host: 'desktop' })).text)
  await dialog.showMessageBox({
    message: 'The diagnostics are on the clipboard.',
    detail: 'They say what works on this machine, and end with the log. They hold no key, prompt or text of a file.',
  })
}

/** A disk image has no step that installs, so on macOS the app puts its command on PATH when asked. */
export async function installCommand(): Promise<void> {
  if (!app.isInApplicationsFolder()) throw new UserError('Move Stet to the Applications folder first.')
  if (!(await linkCommand(join(process.resourcesPath, 'bin/stet'), COMMAND_LINK))) return
  await dialog.showMessageBox({ message: 'The stet command is installed.', detail: `It is at ${COMMAND_LINK}.` })
}
