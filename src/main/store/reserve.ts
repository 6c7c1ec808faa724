// Going back has to write to history first. A file of no other use keeps room for that, should a command fill the disk.
import { randomBytes } from 'node:crypto'
import { existsSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeOwn } from '../support/held-files'

const RESERVE_BYTES = 2 * 1024 * 1024

const reserveIn = (home: string): string => join(home, 'reserve')

function freeBytesIn(home: string): number {
  const { blocks, bavail, bsize } = statfsSync(home)
  // Some file systems tell no sizes.
  return blocks === 0 ? Infinity : bavail * bsize
}

export function keepReserve(home: string): void {
  if (existsSync(reserveIn(home)) || freeBytesIn(home) < 4 * RESERVE_BYTES) return
  // Zeros would take no room on a disk that compresses.
  writeFileSync(reserveIn(home), randomBytes(RESERVE_BYTES), { mode: 0o600 })
}

export function useReserveIfFull(home: string): void {
  if (existsSync(reserveIn(home)) && freeBytesIn(home) < RESERVE_BYTES / 2) removeOwn(reserveIn(home))
}
