import type { Activity } from '../../shared/conversation'

const SILENCE_MS = 20_000
/** A build may well print nothing for a while. */
const SILENCE_IN_CALL_MS = 120_000

/** Says when a guest sends nothing. It may be at work all the same, so nothing is broken off. */
export class GuestSilence {
  #timer: NodeJS.Timeout | undefined

  constructor(private readonly setActivity: (activity: Activity) => void) {}

  /** Counts from now. */
  listen({ isInCall }: { isInCall: boolean }): void {
    const since = Date.now()
    this.stop()
    this.#timer = setTimeout(
      () => this.setActivity({ kind: 'silent', since }),
      isInCall ? SILENCE_IN_CALL_MS : SILENCE_MS,
    )
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.setActivity({ kind: 'working' })
  }
}
