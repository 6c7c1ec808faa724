import type { Report } from '../support/errors'
import type { Recording } from '../workspace/types'

/**
 * Records the changes on disk as a terminal's. It ends unless it is renewed, because a server that runs
 * all day must not be blamed for every file that is saved meanwhile.
 */
export class TimedRecording {
  readonly #report: Report
  #recording: Recording | undefined
  #timer: NodeJS.Timeout | undefined
  #recorded: Promise<unknown> = Promise.resolve()

  constructor(report: Report) {
    this.#report = report
  }

  /** Opens a recording unless one is open, and ends it after `ms`, or later if `isBusy` by then. */
  keepOpen(open: () => Recording, ms: number, isBusy?: () => boolean): void {
    this.#recording ??= open()
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => (isBusy?.() ? this.#timer?.refresh() : void this.end()), ms).unref()
  }

  /** Keeps it open until `end`. */
  adopt(recording: Recording): void {
    this.#recording = recording
  }

  /** Resolves once all its changes are on the timeline. It never rejects. */
  async end(): Promise<void> {
    clearTimeout(this.#timer)
    const ended = this.#recording?.end().catch((error: unknown) => this.#report("record a terminal's changes", error))
    this.#recording = undefined
    const earlier = this.#recorded
    await (this.#recorded = earlier.then(() => ended))
  }
}
