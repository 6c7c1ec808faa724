import { setTimeout as delay } from 'node:timers/promises'
import { codeOf } from '../support/errors'
import { connect } from './database'

export interface Lock {
  /** May be called more than once. */
  release(): void
}

const LONGEST_RETRY_MS = 50

/** An open write transaction on an empty SQLite file: a lock that every system frees when its process dies. */
export function tryLockFile(file: string): Lock | undefined {
  const connection = connect(file, 0)
  try {
    connection.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
  } catch (error) {
    connection.close()
    if (codeOf(error) === 'SQLITE_BUSY') return undefined
    throw error
  }
  return {
    release() {
      if (connection.open) connection.close()
    },
  }
}

/** Waits without blocking the thread. Undefined when `giveUp` said so first. */
export async function waitForLock(tryLock: () => Lock | undefined, giveUp: () => boolean): Promise<Lock | undefined> {
  for (let attempt = 1; ; attempt++) {
    const lock = tryLock()
    if (lock || giveUp()) return lock
    await delay(Math.min(attempt, LONGEST_RETRY_MS))
  }
}
