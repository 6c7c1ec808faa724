// What the menus do in the main process, so that it works with no window, or with one that cannot be drawn.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { app, clipboard, dialog, shell } from 'electron'
import { UserError } from '../../support/errors'
import { logPathOf } from '../error-log'
import type { Profile } from '../profile'
import { linkCommand } from './command-link'
import type { StetWindow } from './window'

const COMMAND_LINK = '/usr/local/bin/stet'

/** On macOS a box that belongs to no window stops the whole process, and the agents with it. */
async function tell(front: StetWindow | undefined, box: { message: string; detail: string }): Promise<void> {
  await (front && !front.window.isDestroyed() ? dialog.showMessageBox(front.window, box) : dialog.showMessageBox(box))
}

export const showLog = (home: string): void =>
  shell.showItemInFolder(existsSync(logPathOf(home)) ? logPathOf(home) : home)

export async function copyDiagnostics(profile: Profile, front: StetWindow | undefined): Promise<void> {
  const { examine } = await import('../doctor/doctor')
  await clipboard.writeText((await examine({ profile, root: front?.session.root(), host: 'desktop' })).text)
  await tell(front, {
    message: 'The diagnostics are on the clipboard.',
    detail: 'They say what works on this machine, and end with the log. They hold no key, prompt or text of a file.',
  })
}

/** A disk image has no step that installs, so on macOS the app puts its command on PATH when asked. */
export async function installCommand(front: StetWindow | undefined): Promise<void> {
  if (!app.isInApplicationsFolder()) throw new UserError('Move Stet to the Applications folder first.')
  if (!(await linkCommand(join(process.resourcesPath, 'bin/stet'), COMMAND_LINK))) return
  await tell(front, { message: 'The stet command is installed.', detail: `It is at ${COMMAND_LINK}.` })
}
