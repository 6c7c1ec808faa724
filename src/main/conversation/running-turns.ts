// Invariant: a turn holds the lock of its row's slot. So a row whose lock is free was left by a crash.
import { setTimeout as delay } from 'node:timers/promises'
import type { Lock, Store } from '../store/store'
import { UserError, type Report } from '../support/errors'

const POLL_MS = 100
const PATIENCE_MS = 30_000

/** The turns that run in this project, in any Stet process. */
export class RunningTurns {
  constructor(
    private readonly store: Pick<Store, 'db' | 'tryLock'>,
    private readonly report: Report,
  ) {
    store.db.exec(`CREATE TABLE IF NOT EXISTS running_turns (
      slot INTEGER PRIMARY KEY, conversation TEXT NOT NULL, must_stop INTEGER NOT NULL DEFAULT 0)`)
  }

  /** Gives the function to call once the turn has ended. `stop` may be called more than once. */
  enter(conversation: string, stop: () => void): () => void {
    const { db } = this.store
    const { slot, lock } = this.#takeFreeSlot()
    try {
      db.run('REPLACE INTO running_turns (slot, conversation) VALUES (?, ?)', [slot, conversation])
    } catch (error) {
      lock.release()
      throw error
    }
    const polling = setInterval(() => {
      try {
        if (db.get('SELECT 1 FROM running_turns WHERE slot = ? AND must_stop', [slot])) stop()
      } catch (error) {
        clearInterval(polling)
        this.report('hear whether the turn is to stop', error)
      }
    }, POLL_MS).unref()
    return () => {
      clearInterval(polling)
      this.#vacate(slot, lock)
    }
  }

  /** Resolves once no turn runs but that of the `spared` conversation, and says whether any did. */
  async stopAll({ spared = '', patienceMs = PATIENCE_MS } = {}): Promise<boolean> {
    const deadline = Date.now() + patienceMs
    for (let wasAnyRunning = false; ; wasAnyRunning = true) {
      const slots = this.#slotsInUse(spared)
      if (slots.length === 0) return wasAnyRunning
      if (Date.now() > deadline) {
        throw new UserError(
          'The agent is working in another Stet window or command, and did not stop. Nothing was changed. End it, then try again.',
        )
      }
      for (const slot of slots) this.store.db.run('UPDATE running_turns SET must_stop = 1 WHERE slot = ?', [slot])
      await delay(POLL_MS)
    }
  }

  #slotsInUse(spared: string): number[] {
    const rows = this.store.db.all<{ slot: number }>('SELECT slot FROM running_turns WHERE conversation <> ?', [spared])
    return rows
      .map(({ slot }) => slot)
      .filter((slot) => {
        const lock = this.#tryLock(slot)
        if (lock) this.#vacate(slot, lock)
        return !lock
      })
  }

  #takeFreeSlot(): { slot: number; lock: Lock } {
    for (let slot = 0; ; slot++) {
      const lock = this.#tryLock(slot)
      if (lock) return { slot, lock }
    }
  }

  #tryLock(slot: number): Lock | undefined {
    return this.store.tryLock(`turn-${slot}`)
  }

  #vacate(slot: number, lock: Lock): void {
    try {
      this.store.db.run('DELETE FROM running_turns WHERE slot = ?', [slot])
    } finally {
      lock.release()
    }
  }
}
