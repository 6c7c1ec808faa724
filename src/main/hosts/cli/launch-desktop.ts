import { spawn } from 'node:child_process'
import type { Credentials } from '../credentials'
import { CREDENTIALS_ON_STDIN_FLAG, TRIAL_FLAG, WINDOW_OPEN_LINE } from '../desktop/launch-protocol'
import { installation } from '../installation'
import { downloadElectron, findElectron, type ElectronProgram } from './electron-program'
import { print } from './lines'
import { explainStartFailure, lacksDisplay, NO_DISPLAY, type StartFailure } from './start-failure'

const KEPT_ERROR_CHARACTERS = 20_000
const TRIAL_MS = 30_000
const DOWNLOAD_CURE =
  'Check your connection and start Stet again. Behind a proxy, set HTTPS_PROXY and ELECTRON_GET_USE_PROXY=1.'

/** `hasOpened` is false when the app that was already running took over. */
export type Launch = { status: number; hasOpened: boolean } | { failure: StartFailure }

interface RunOptions {
  flags: string[]
  input?: string
  /** The app goes on by itself once its window is up. */
  detached?: boolean
  timeout?: number
  onOpen?: () => void
}

function runElectron({ file, args }: ElectronProgram, options: RunOptions): Promise<Launch> {
  const { flags, input, detached, timeout, onOpen } = options
  const child = spawn(file, [...args, ...flags], { detached, timeout, killSignal: 'SIGKILL' })
  let hasOpened = false
  let errors = ''
  const noteError = (text: string): void => void (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS))
  child.stdin.on('error', (error) => noteError(`${error.message}\n`)).end(input)
  child.stderr.on('data', (chunk: Buffer) => noteError(chunk.toString()))

  return new Promise((resolve) => {
    child.stdout.on('data', (chunk: Buffer) => {
      if (hasOpened || !chunk.includes(WINDOW_OPEN_LINE)) return
      hasOpened = true
      onOpen?.()
      if (!detached) return
      for (const pipe of child.stdio) pipe?.destroy()
      child.unref()
      resolve({ status: 0, hasOpened })
    })
    child.on('error', (error) => resolve({ failure: { cause: `Electron could not be run: ${error.message}.` } }))
    child.on('close', (status, signal) => {
      if (hasOpened || status === 0) resolve({ status: status === 0 ? 0 : 1, hasOpened })
      else resolve({ failure: explainStartFailure(file, signal ?? `status ${status}`, errors) })
    })
  })
}

/** Finds out whether a window opens, and shows none. */
export async function tryWindow(electron: ElectronProgram): Promise<StartFailure | undefined> {
  const launch = await runElectron(electron, { flags: [TRIAL_FLAG], timeout: TRIAL_MS })
  return 'failure' in launch ? launch.failure : undefined
}

/** Starts the desktop app, or tells why it cannot. From npm it waits until the app quits. */
export async function launchDesktop(folder: string | undefined, credentials: Credentials): Promise<Launch> {
  if (lacksDisplay()) return { failure: NO_DISPLAY }
  let electron = findElectron()
  if (!electron) {
    print(['Downloading Electron, once.'])
    const problem = await downloadElectron()
    electron = findElectron()
    if (!electron) return { failure: { cause: `Electron could not be downloaded (${problem}).`, cure: DOWNLOAD_CURE } }
  }

  const detached = installation.isPackaged
  const launch = await runElectron(electron, {
    flags: [CREDENTIALS_ON_STDIN_FLAG, ...(folder ? [`--project=${folder}`] : [])],
    // Chromium's helper processes inherit the environment before any script runs, so the credentials go by pipe.
    input: JSON.stringify(credentials),
    detached,
    onOpen: () => detached || print(['Stet is open. Ctrl-C here quits it.']),
  })
  if ('hasOpened' in launch && !launch.hasOpened) print(['Opened in the Stet that is already running.'])
  return launch
}
