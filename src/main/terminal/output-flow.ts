/** Small enough that little is left to scroll past after Ctrl-C. */
const PAUSE_ABOVE = 256 * 1024
const RESUME_BELOW = 64 * 1024
const WINDOW_PATIENCE_MS = 3000

export interface FlowTargets {
  setPaused(paused: boolean): void
  /** Feeds the core's screen, and calls back once the data is on it. */
  parse(data: string, done: () => void): void
  send(data: string, offset: number): void
  /** The window stopped acknowledging, and gets no more. */
  detached(): void
}

/**
 * Carries a program's output to the core's screen and on to the window, and holds the program back while either lags.
 * Offsets count characters from the start: acknowledged ≤ parsed ≤ received.
 */
export class OutputFlow {
  readonly #targets: FlowTargets
  #received = 0
  #parsed = 0
  /** Undefined while no window is attached. */
  #acknowledged: number | undefined
  #unsent = ''
  #isPaused = false
  #patience: NodeJS.Timeout | undefined

  constructor(targets: FlowTargets) {
    this.#targets = targets
  }

  get #isAttached(): boolean {
    return this.#acknowledged !== undefined
  }

  readonly receive = (data: string): void => {
    this.#received += data.length
    this.#targets.parse(data, () => {
      this.#parsed += data.length
      if (this.#isAttached) {
        if (!this.#unsent) queueMicrotask(this.#flush)
        this.#unsent += data
      }
      this.#regulate()
    })
    this.#regulate()
  }

  /** Gives the offset that the core's screen has reached. */
  attach(): number {
    this.#flush()
    this.#acknowledged ??= 0
    this.acknowledge(this.#parsed)
    return this.#parsed
  }

  acknowledge(offset: number): void {
    if (this.#acknowledged === undefined) return
    this.#acknowledged = Math.max(this.#acknowledged, Math.min(offset, this.#parsed))
    this.#patience?.refresh()
    this.#regulate()
  }

  /** From here on only the core's screen sets the pace. */
  detach(): void {
    this.#flush()
    this.#acknowledged = undefined
    this.#regulate()
  }

  readonly #flush = (): void => {
    const data = this.#unsent
    this.#unsent = ''
    if (data) this.#targets.send(data, this.#parsed)
  }

  #regulate(): void {
    const backlog = this.#received - (this.#acknowledged ?? this.#parsed)
    const paused = backlog > (this.#isPaused ? RESUME_BELOW : PAUSE_ABOVE)
    if (paused === this.#isPaused) return
    this.#isPaused = paused
    this.#targets.setPaused(paused)
    clearTimeout(this.#patience)
    this.#patience = paused ? setTimeout(this.#giveUpOnWindow, WINDOW_PATIENCE_MS).unref() : undefined
  }

  readonly #giveUpOnWindow = (): void => {
    if (!this.#isAttached) return
    this.detach()
    this.#targets.detached()
  }
}
