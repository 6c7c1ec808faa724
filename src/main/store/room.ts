import { existsSync, statfsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { removeOwn } from '../support/held-files'
import { writeIfPossible } from '../support/write-if-possible'

/** Smaller writes are always tried. */
const LARGE_BYTES = 64 * 1024
/** For the rows that record a change, and for deleting. */
const RESERVE_BYTES = 512 * 1024

/** While this file exists, the database may hold what a write that ran out of room left behind. */
const fullMarkOf = (file: string): string => `${file}-was-full`

/** Where not even an empty file can be written, nothing could be cleaned up either. */
export const markFull = (file: string): void => writeIfPossible(fullMarkOf(file), '')

/** Whether a write has run out of room since this was last asked. */
export function takeFullMark(file: string): boolean {
  if (!existsSync(fullMarkOf(file))) return false
  removeOwn(fullMarkOf(file))
  return true
}

/**
 * What is written goes into the log, and from there into the file. If the disk filled up between the two, SQLite could
 * neither empty the log nor delete anything, and the room would be lost for good.
 */
export function hasRoomFor(file: string, bytes: number): boolean {
  if (bytes < LARGE_BYTES) return true
  const { blocks, bavail, bsize } = statfsSync(dirname(file))
  const logged = statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0
  // Some file systems tell no sizes.
  return blocks === 0 || bavail * bsize >= 2 * bytes + logged + RESERVE_BYTES
}
