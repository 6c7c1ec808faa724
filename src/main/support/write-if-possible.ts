import { writeFileSync } from 'node:fs'
import { codeOf } from './errors'

/** For a cache or a mark, which Stet can do without where it cannot be written, as on a full disk. */
export function writeIfPossible(path: string, content: string): void {
  try {
    writeFileSync(path, content, { mode: 0o600 })
  } catch (error) {
    if (!codeOf(error)) throw error
  }
}
