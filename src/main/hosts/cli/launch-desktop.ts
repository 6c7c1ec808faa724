import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { messageOf } from '../../support/errors'
import type { Credentials } from '../credentials'
import { CREDENTIALS_ON_STDIN_FLAG, WINDOW_OPEN_LINE } from '../desktop/launch-protocol'
import { installation } from '../installation'

const KEPT_ERROR_CHARACTERS = 600

export type Launch = { started: true; status: number } | { started: false; reason: string }

/** Runs the desktop app until it quits, or tells why it could not start. */
export async function launchDesktop(folder: string | undefined, credentials: Credentials): Promise<Launch> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    return { started: false, reason: 'there is no display.' }
  }
  let electron: string
  try {
    // Outside Electron the package gives the program's path, and downloads it the first time.
    electron = createRequire(join(installation.root, 'package.json'))('electron') as string
  } catch (error) {
    return { started: false, reason: `Electron could not be downloaded. ${messageOf(error).split('\n')[0]}` }
  }

  // Chromium's helper processes inherit the environment before any script runs, so the credentials go by pipe.
  const args = [installation.root, CREDENTIALS_ON_STDIN_FLAG, ...(folder ? [`--project=${folder}`] : [])]
  const child = spawn(electron, args, { env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined } })
  let hasOpened = false
  let errors = ''
  const noteError = (text: string): void => void (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS))
  child.stdin.on('error', (error) => noteError(`${error.message}\n`)).end(JSON.stringify(credentials))
  child.stderr.on('data', (chunk: Buffer) => noteError(chunk.toString()))
  child.stdout.on('data', (chunk: Buffer) => (hasOpened ||= chunk.includes(WINDOW_OPEN_LINE)))

  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ started: false, reason: error.message }))
    child.on('close', (status, signal) => {
      if (hasOpened || status === 0) resolve({ started: true, status: status === 0 ? 0 : 1 })
      else resolve({ started: false, reason: `Electron ended with ${signal ?? `status ${status}`}.\n${errors.trim()}` })
    })
  })
}
