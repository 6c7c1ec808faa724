import { readFileSync } from 'node:fs'
import { isMissing, unless } from './errors'

/** The bytes of a small file, or undefined when there is none. */
export const readOptional = (path: string): Buffer | undefined => unless(isMissing, () => readFileSync(path))
