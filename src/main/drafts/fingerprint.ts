import type { FileState } from '../history/file-state'
import { hashSync } from '../support/hash'
import type { Fingerprint } from './types'

const BITS = 256

/** What a path adds to a fingerprint. That is a sum, so order does not matter and a change costs two terms. */
export function termOf(path: string, state: FileState): bigint {
  const text = describe(state)
  return text === undefined ? 0n : BigInt(`0x${hashSync(`${path}\0${text}`)}`)
}

export const fingerprintFrom = (sum: bigint): Fingerprint =>
  BigInt.asUintN(BITS, sum)
    .toString(16)
    .padStart(BITS / 4, '0')

export const sumFrom = (fingerprint: Fingerprint): bigint => BigInt(`0x${fingerprint}`)

function describe(state: FileState): string | undefined {
  switch (state?.kind) {
    case 'file':
      return `file ${state.hash} ${(state.mode ?? 0) & 0o111}`
    case 'unstored':
      return `unstored ${state.size} ${state.modifiedMs} ${state.mode & 0o111}`
    case 'link':
      return `link ${state.target}`
    default:
      return undefined
  }
}
