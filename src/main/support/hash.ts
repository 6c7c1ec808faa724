import { createHash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'

/** SHA-256, in hex. */
export type ContentHash = string

const SLICE_BYTES = 8 * 1024 * 1024

export const hashSync = (content: Uint8Array | string): ContentHash =>
  createHash('sha256').update(content).digest('hex')

/** Large contents are hashed in slices, with other work let in between. Another thread would need a copy first. */
export async function hash(bytes: Uint8Array): Promise<ContentHash> {
  const digest = createHash('sha256')
  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    if (start > 0) await setImmediate()
    digest.update(bytes.subarray(start, start + SLICE_BYTES))
  }
  return digest.digest('hex')
}
