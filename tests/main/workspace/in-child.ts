import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { scratch } from '../../support/fixtures'
import type { Files } from '../../support/scratch'
import { wasKilled } from '../../support/system'
import { reopenWorkspace } from '../../support/workspace'
import type { Errand } from './child'
import childPath from './child?modulePath'
import { shell } from './helpers'

type Place = { root: string; home: string }
type Outcome = { killed?: true; error?: string; story?: string[]; warnings?: string[] }

export function inChild({ root, home }: Place, errand: Partial<Errand>, { env = {}, before = '' } = {}) {
  const node = [process.execPath, '-r', join(import.meta.dirname, 'faults.cjs'), childPath]
  const shell = before ? ['bash', '-c', `${before}; exec "$@"`, 'bash'] : []
  const [file, ...inputs] = [...shell, ...node, JSON.stringify({ root, home, ...errand })]
  return new Promise<Outcome>((resolve, reject) => {
    execFile(file, inputs, { env: { ...process.env, PROJECT: root, ...env } }, (error, stdout, stderr) => {
      if (wasKilled({ status: error?.code, stdout, stderr })) resolve({ killed: true })
      else if (error || stderr) reject(error ?? new Error(stderr))
      else resolve(JSON.parse(stdout))
    })
  })
}

export async function project(files: Files, script = ':') {
  const place = scratch(files)
  shell(place, script)
  return { ...(await reopenWorkspace(place)), base: place.base }
}

export const isRoot = process.getuid?.() === 0
export const NOBODY = 65534
/** Whom an errand runs as, so that modes bind it. */
export const user = isRoot ? NOBODY : process.getuid?.()

export async function unprivileged(files: Files, script?: string) {
  const opened = await project(files, script)
  // The queue's lock file must exist before the folder changes hands.
  await opened.workspace.contents.hold('test', [])
  if (isRoot) shell(opened, `chown -hR ${NOBODY}:${NOBODY} "${opened.base}"`)
  return opened
}
