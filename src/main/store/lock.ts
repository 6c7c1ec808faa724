import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type Connection from 'libsql'
import { codeOf, UserError } from '../support/errors'
import { connect, isDamage } from './database'

export interface Lock {
  /** May be called more than once. */
  release(): void
}

const OPEN_PREFIX = 'open-'
const LONGEST_RETRY_MS = 50
const OPENING_TIMEOUT_MS = 15_000
const MOST_IDLE_CONNECTIONS = 12

/** Each is an open write transaction on an empty SQLite file, which every system frees when its process dies. */
export class Locks {
  readonly #folder: string
  /** Those used last are kept open, since connecting costs more than locking. Oldest first. */
  readonly #connections = new Map<string, Connection.Database>()

  constructor(folder: string) {
    this.#folder = folder
  }

  /** Blocks the thread for up to `timeoutMs`, as given at the first use of the name. */
  tryLock(name: string, timeoutMs = 0): Lock | undefined {
    const file = join(this.#folder, encodeURIComponent(name))
    const connection = this.#connections.get(name) ?? this.#connect(file, timeoutMs)
    this.#connections.delete(name)
    this.#connections.set(name, connection)
    if (connection.inTransaction) return undefined
    try {
      connection.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
    } catch (error) {
      if (codeOf(error) === 'SQLITE_BUSY') return undefined
      if (isDamage(error)) throw new UserError(`The lock file ${file} is damaged. It holds no data: delete it.`)
      throw error
    }
    let isHeld = true
    return {
      release() {
        if (isHeld && connection.open) connection.exec('ROLLBACK')
        isHeld = false
      },
    }
  }

  /** Two processes that start together must not both create the database, or both set it aside. */
  whileOpening<Result>(work: () => Result): Result {
    const lock = this.tryLock('opening', OPENING_TIMEOUT_MS)
    if (!lock) throw new UserError('Another Stet process is stuck opening this project. End it, then try again.')
    try {
      return work()
    } finally {
      lock.release()
    }
  }

  /** Shows until `close` that the database is open here. Both are for use `whileOpening`. */
  markOpen(): void {
    let number = 0
    while (!this.tryLock(OPEN_PREFIX + number)) number++
  }

  isOpenElsewhere(): boolean {
    const names = readdirSync(this.#folder).filter((name) => name.startsWith(OPEN_PREFIX))
    const locks = names.map((name) => this.tryLock(name))
    for (const lock of locks) lock?.release()
    return locks.includes(undefined)
  }

  close(): void {
    for (const connection of this.#connections.values()) connection.close()
    this.#connections.clear()
  }

  #connect(file: string, timeoutMs: number): Connection.Database {
    const idle = [...this.#connections].filter(([, connection]) => !connection.inTransaction)
    for (const [name, connection] of idle.slice(0, -MOST_IDLE_CONNECTIONS)) {
      this.#connections.delete(name)
      connection.close()
    }
    return connect(file, timeoutMs)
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
