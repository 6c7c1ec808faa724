import { writeFileSync } from 'node:fs'
import { codeOf } from './errors'

/** For what only saves work. Where it cannot be written, as on a full disk, that work is done again. */
export function writeCache(path: string, content: string): void {
  try {
    writeFileSync(path, content, { mode: 0o600 })
  } catch (error) {
    if (!codeOf(error)) throw error
  }
}
