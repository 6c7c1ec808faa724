import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Finding } from '../../../shared/doctor'
import { messageOf, UserError } from '../../support/errors'
import { waitAtMost } from '../../support/patience'
import { childEnvironment, findBash } from '../../terminal/programs'
import { openPty } from '../../terminal/pty'
import { shellLaunch } from '../../terminal/shell-launch'
import { installation } from '../installation'

const PATIENCE_MS = 15_000

export async function checkBash(cwd: string): Promise<Finding> {
  const bash = findBash()
  const options = { cwd, env: childEnvironment(), timeout: PATIENCE_MS, windowsHide: true }
  const { stdout } = await promisify(execFile)(bash, ['--version'], options)
  const version = /\d+(\.\d+)+/.exec(stdout)?.[0] ?? 'of an unknown version'
  return { topic: 'shell', name: 'Commands', status: 'ok', detail: `They run in bash ${version}, at ${bash}.` }
}

/** Starts the shell as a terminal does, and waits for its first output. That may hold anything, so it is not kept. */
export async function checkTerminal(cwd: string, shell: string | undefined): Promise<Finding> {
  const about = { topic: 'shell', name: 'Terminal' } as const
  try {
    const launch = shellLaunch({ shell, resources: installation.resources, nonce: 'doctor' })
    const pty = await openPty(launch, cwd, { cols: 80, rows: 24 })
    const printed = new Promise<'printed'>((resolve) => pty.onData(() => resolve('printed')))
    const outcome = await waitAtMost(PATIENCE_MS, Promise.race([printed, pty.exited])).finally(() => pty.end())
    if (outcome === 'printed') return { ...about, status: 'ok', detail: `${launch.file} starts.` }
    const detail = `${launch.file} ${outcome === undefined ? 'shows no prompt' : `ends at once, with status ${outcome}`}.`
    return {
      ...about,
      status: 'broken',
      detail,
      cure: 'Check its start-up files, or name another in the setting "shell".',
    }
  } catch (error) {
    if (error instanceof UserError) throw error
    return {
      ...about,
      status: 'broken',
      detail: `The terminal library does not work: ${messageOf(error)}`,
      cure: 'Install Stet again, and let npm run its scripts. On Linux they need python3, make and g++.',
    }
  }
}
