import { readFileSync, statSync } from 'node:fs'
import { isMissing, unless } from './errors'

/** The bytes of a small file, or undefined when there is none. It looks first, since that is far cheaper than an error. */
export const readOptional = (path: string): Buffer | undefined =>
  unless(isMissing, () => statSync(path, { throwIfNoEntry: false }) && readFileSync(path))
