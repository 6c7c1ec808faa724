import { createCipheriv } from 'node:crypto'

export const KB = 1024
export const MB = 1024 * KB

/** Bytes that do not compress, and are the same on every run. */
export const noise = (size: number, seed = 0) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(size))
