import { readFileSync } from 'node:fs'
import { isMissing } from './errors'

/** The bytes of a small file, or undefined when there is none. */
export function readOptional(path: string): Buffer | undefined {
  try {
    return readFileSync(path)
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}
