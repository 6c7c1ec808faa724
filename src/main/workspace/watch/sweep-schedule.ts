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

interface RepeatedChanges {
  recordings: number
  recordedAt: number
  changedAt: number
  isWaiting: boolean
}

/**
 * The paths that the watcher reported, and when to sweep them. A burst makes one entry. A file that is rewritten all
 * the time is recorded ever more rarely, and once more when it comes to rest, without holding up any other.
 */
export class SweepSchedule {
  readonly #paths = new Set<string>()
  readonly #repeatsByPath = new Map<string, RepeatedChanges>()
  #burst = { startedAt: 0, grewAt: 0, changedAt: 0 }

  add(path: string, now: number): void {
    const repeats = this.#repeatsByPath.get(path)
    if (repeats && now - repeats.changedAt > REST_MS) this.#repeatsByPath.delete(path)
    else if (repeats) {
      repeats.changedAt = now
      repeats.isWaiting = repeats.recordings >= FREE_RECORDINGS
      if (repeats.isWaiting) return
    }
    if (this.#paths.size === 0) this.#burst.startedAt = now
    if (!this.#paths.has(path)) this.#burst.grewAt = now
    this.#burst.changedAt = now
    this.#paths.add(path)
  }

  /** Infinity while nothing waits. */
  dueAt(): number {
    const { startedAt, grewAt, changedAt } = this.#burst
    if (this.#paths.size > 0) {
      const quiet = Math.min(QUIET_MS + this.#paths.size * QUIET_PER_PATH_MS, LONGEST_QUIET_MS)
      return Math.min(changedAt + quiet, grewAt + LONGEST_QUIET_MS, startedAt + LONGEST_BURST_MS)
    }
    return [...this.#repeatsByPath.values()].reduce((first, repeats) => Math.min(first, dueAtOf(repeats)), Infinity)
  }

  /** What to sweep now, and the busy paths to leave out. */
  take(now: number): { paths: string[]; postponed: string[] } {
    const paths = [...this.#paths]
    const postponed: string[] = []
    this.#paths.clear()
    for (const [path, repeats] of this.#repeatsByPath) {
      if (dueAtOf(repeats) <= now) {
        paths.push(path)
        repeats.isWaiting = false
      } else if (now - repeats.changedAt > REST_MS) this.#repeatsByPath.delete(path)
      else if (repeats.recordings >= FREE_RECORDINGS) postponed.push(path)
    }
    return { paths, postponed }
  }

  /** Only what reached the timeline counts against a path, so Stet's own writes do not. */
  recorded(paths: string[], now: number): void {
    for (const path of paths) {
      const { recordings = 0, changedAt = now, isWaiting = false } = this.#repeatsByPath.get(path) ?? {}
      this.#repeatsByPath.set(path, { recordings: recordings + 1, recordedAt: now, changedAt, isWaiting })
    }
  }
}

function dueAtOf({ recordings, recordedAt, changedAt, isWaiting }: RepeatedChanges): number {
  if (!isWaiting) return Infinity
  const backoff = Math.min(REST_MS * 2 ** (recordings - FREE_RECORDINGS), LONGEST_BACKOFF_MS)
  return Math.min(recordedAt + backoff, changedAt + REST_MS)
}
