/** A burst is over after this much quiet. A large one gets longer, since whatever makes it may stall. */
const QUIET_MS = 120
const QUIET_PER_PATH_MS = 5
const LONGEST_QUIET_MS = 1500
/** A burst that never ends is recorded this often. */
export const LONGEST_BURST_MS = 20_000

/** A path is busy once it has been recorded this often with no rest between its changes. */
const FREE_RECORDINGS = 5
const REST_MS = 10_000
const LONGEST_BACKOFF_MS = 600_000

interface Streak {
  recordings: number
  recordedAt: number
  heardAt: number
  isWaiting: boolean
}

/**
 * The paths that the watcher heard of, and when to sweep them. A burst makes one entry. A file that is rewritten all
 * the time is recorded ever more rarely, and once more when it comes to rest, without holding up any other.
 */
export class Backlog {
  readonly #paths = new Set<string>()
  readonly #streaks = new Map<string, Streak>()
  #burst = { startedAt: 0, grewAt: 0, heardAt: 0 }

  hear(path: string, now: number): void {
    const streak = this.#streaks.get(path)
    if (streak && now - streak.heardAt > REST_MS) this.#streaks.delete(path)
    else if (streak) {
      streak.heardAt = now
      streak.isWaiting = streak.recordings >= FREE_RECORDINGS
      if (streak.isWaiting) return
    }
    if (this.#paths.size === 0) this.#burst.startedAt = now
    if (!this.#paths.has(path)) this.#burst.grewAt = now
    this.#burst.heardAt = now
    this.#paths.add(path)
  }

  /** Infinity while nothing waits. */
  dueAt(): number {
    const { startedAt, grewAt, heardAt } = this.#burst
    if (this.#paths.size > 0) {
      const quiet = Math.min(QUIET_MS + this.#paths.size * QUIET_PER_PATH_MS, LONGEST_QUIET_MS)
      return Math.min(heardAt + quiet, grewAt + LONGEST_QUIET_MS, startedAt + LONGEST_BURST_MS)
    }
    return [...this.#streaks.values()].reduce((first, streak) => Math.min(first, dueAtOf(streak)), Infinity)
  }

  /** What to sweep now, and the busy paths to leave out. */
  take(now: number): { paths: string[]; postponed: string[] } {
    const paths = [...this.#paths]
    const postponed: string[] = []
    this.#paths.clear()
    for (const [path, streak] of this.#streaks) {
      if (dueAtOf(streak) <= now) {
        paths.push(path)
        streak.isWaiting = false
      } else if (now - streak.heardAt > REST_MS) this.#streaks.delete(path)
      else if (streak.recordings >= FREE_RECORDINGS) postponed.push(path)
    }
    return { paths, postponed }
  }

  /** Only what reached the timeline counts against a path, so Stet's own writes do not. */
  recorded(paths: string[], now: number): void {
    for (const path of paths) {
      const { recordings = 0, heardAt = now, isWaiting = false } = this.#streaks.get(path) ?? {}
      this.#streaks.set(path, { recordings: recordings + 1, recordedAt: now, heardAt, isWaiting })
    }
  }
}

function dueAtOf({ recordings, recordedAt, heardAt, isWaiting }: Streak): number {
  if (!isWaiting) return Infinity
  const backoff = Math.min(REST_MS * 2 ** (recordings - FREE_RECORDINGS), LONGEST_BACKOFF_MS)
  return Math.min(recordedAt + backoff, heardAt + REST_MS)
}
