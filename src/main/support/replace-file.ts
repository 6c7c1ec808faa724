// The packages that do this listen for every signal and send it again, so that one Ctrl-C would count as two.
import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, realpathSync, writeFileSync, type WriteFileOptions } from 'node:fs'
import { dirname } from 'node:path'
import { removeOwn, renameOwn } from './held-files'

/** Replaces a small file of Stet's own in one step. A link to it stays a link. */
export function replaceFile(path: string, content: string | Buffer, options?: WriteFileOptions): void {
  const target = existsSync(path) ? realpathSync(path) : path
  const temp = `${target}.${randomBytes(4).toString('hex')}.tmp`
  mkdirSync(dirname(target), { recursive: true })
  try {
    writeFileSync(temp, content, options)
    renameOwn(temp, target)
  } catch (error) {
    removeOwn(temp)
    throw error
  }
}
