import { readOptional } from '../../support/read-optional'
import { writeIfPossible } from '../../support/write-if-possible'
import type { Stamp } from './stamp'

/** By folder: the paths in it, for as long as it has that stamp. */
export type Listings = Map<string, { stamp: Stamp | null; paths: string[] }>

/** None when the file is damaged: they only save reading the folders again. */
export function readListings(file: string): Listings {
  try {
    return new Map(JSON.parse(readOptional(file)?.toString() ?? '[]') as [])
  } catch (error) {
    if (error instanceof SyntaxError) return new Map()
    throw error
  }
}

export const saveListings = (file: string, listings: Listings): void =>
  writeIfPossible(file, JSON.stringify([...listings]))
