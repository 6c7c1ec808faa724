import { mkdirSync } from 'node:fs'
import { resolve } from 'node:path'
import envPaths from 'env-paths'
import { messageOf, UserError } from '../support/errors'
import { replaceFile } from '../support/replace-file'

/** The folder of all that Stet stores, created for its owner alone. */
export function ensureHome(): string {
  const home = resolve(process.env.STET_HOME || envPaths('stet', { suffix: '' }).data)
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
  } catch (error) {
    throw new UserError(
      `Stet cannot keep its data in ${home} (${messageOf(error)}). Set STET_HOME to a folder that you can write.`,
    )
  }
  return home
}

/** Replaces a small file in one step, readable by its owner only. */
export function writePrivately(path: string, content: string | Buffer): void {
  replaceFile(path, content, { mode: 0o600, flush: true })
}
