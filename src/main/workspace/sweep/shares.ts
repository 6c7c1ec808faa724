// Two threads take a large baseline together. Each walks the whole project, and stores the folders that it reaches first.
import { hashSync } from '../../support/hash'

export interface Share {
  /** For each group of folders, the thread that has taken it. */
  owners: SharedArrayBuffer
  /** From 1. */
  thread: number
}

const GROUP_DIGITS = 4

export function createShares(): [Share, Share] {
  const owners = new SharedArrayBuffer(16 ** GROUP_DIGITS)
  return [
    { owners, thread: 1 },
    { owners, thread: 2 },
  ]
}

/** False when the other thread has the folder. */
export function takeFolder({ owners, thread }: Share, folder: string): boolean {
  const group = parseInt(hashSync(folder).slice(0, GROUP_DIGITS), 16)
  const owner = Atomics.compareExchange(new Uint8Array(owners), group, 0, thread)
  return owner === 0 || owner === thread
}
