import { createHash, webcrypto } from 'node:crypto'

/** SHA-256, in hex. */
export type ContentHash = string

const LARGE_BYTES = 1024 * 1024

export const hashSync = (content: Uint8Array | string): ContentHash =>
  createHash('sha256').update(content).digest('hex')

/** Large contents are hashed off the main thread. */
export async function hash(bytes: Uint8Array): Promise<ContentHash> {
  if (bytes.length < LARGE_BYTES) return hashSync(bytes)
  return Buffer.from(await webcrypto.subtle.digest('SHA-256', bytes)).toString('hex')
}
