import { readdirSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { ifReachable } from './paths'

/** A command's status arrives a moment before the programs that wrap it have ended. */
const MOST_LOOKS = 25

/**
 * Gives a way to ask whether a process that started since now still runs. `table` is the sandbox's own /proc. Where it
 * has none, the answer is always that one may.
 */
export function watchProcesses(table: string | undefined): () => Promise<boolean> {
  const list = (): string[] | undefined =>
    table === undefined ? undefined : ifReachable(() => readdirSync(table))?.filter((name) => /^\d+$/.test(name))
  const before = new Set(list())
  return async () => {
    for (let looks = 0; looks < MOST_LOOKS; looks++) {
      const present = list()
      if (!present) return true
      if (present.every((pid) => before.has(pid))) return false
      await delay(1)
    }
    return true
  }
}
