import { execFile } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { codeOf, UserError } from '../../support/errors'
import { commandLineOf } from '../../terminal/programs'

/** macOS asks for the password. The command is an argument, so that AppleScript need not quote it. */
async function runAsAdministrator(command: string): Promise<void> {
  const lines = ['on run argv', 'do shell script (item 1 of argv) with administrator privileges', 'end run']
  await promisify(execFile)('/usr/bin/osascript', [...lines.flatMap((line) => ['-e', line]), command])
}

/** Makes `link` lead to the app's command. Only a link that leads nowhere is replaced. False when the person declined. */
export async function linkCommand(command: string, link: string): Promise<boolean> {
  if (existsSync(link)) {
    if (lstatSync(link).isSymbolicLink() && readlinkSync(link) === command) return true
    throw new UserError(`${link} is another program. If it came from npm, run "npm uninstall -g stet" first.`)
  }
  try {
    mkdirSync(dirname(link), { recursive: true })
    rmSync(link, { force: true })
    symlinkSync(command, link)
    return true
  } catch (error) {
    if (codeOf(error) !== 'EACCES' && codeOf(error) !== 'EPERM') throw error
  }
  const steps = [
    ['mkdir', '-p', dirname(link)],
    ['ln', '-sf', command, link],
  ]
  return runAsAdministrator(steps.map(commandLineOf).join(' && ')).then(
    () => true,
    (error: unknown) => {
      // AppleScript's number for Cancel.
      if (String(error).includes('(-128)')) return false
      throw error
    },
  )
}
