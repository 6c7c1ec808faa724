import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { readOptional } from '../../support/read-optional'
import { installation } from '../installation'

/** How to start the desktop app. */
export interface ElectronProgram {
  file: string
  args: string[]
}

const load = createRequire(join(installation.root, 'package.json'))

/** Undefined until it has been downloaded. */
export function findElectron(): ElectronProgram | undefined {
  if (installation.isPackaged) return { file: process.execPath, args: [] }
  const folder = dirname(load.resolve('electron'))
  const name = readOptional(join(folder, 'path.txt'))?.toString()
  const isHere = process.env.ELECTRON_OVERRIDE_DIST_PATH || (name && existsSync(join(folder, 'dist', name)))
  // Outside Electron the package gives the program's path. It would download a missing one, and print any crash.
  return isHere ? { file: load('electron') as string, args: [installation.root] } : undefined
}

/** Gives what went wrong, if anything did. */
export async function downloadElectron(): Promise<string | undefined> {
  try {
    await promisify(execFile)(process.execPath, [load.resolve('electron/install.js')])
    return undefined
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string }
    return /^\w*Error\b.*/m.exec(stderr ?? '')?.[0] ?? message
  }
}
