import type { Report } from '../support/errors'
import type { Recording } from '../workspace/types'

/**
 * A terminal's claim on the changes that happen on disk. It lapses unless it is renewed, because a server that runs
 * all day must not be blamed for every file that is saved meanwhile.
 */
export class Claim {
  readonly #report: Report
  #recording: Recording | undefined
  #lapse: NodeJS.Timeout | undefined
  #recorded: Promise<unknown> = Promise.resolve()

  constructor(report: Report) {
    this.#report = report
  }

  /** Opens a recording unless one is open, and lets it go after `ms`, or later if `isBusy` by then. */
  hold(open: () => Recording, ms: number, isBusy?: () => boolean): void {
    this.#recording ??= open()
    clearTimeout(this.#lapse)
    this.#lapse = setTimeout(() => (isBusy?.() ? this.#lapse?.refresh() : void this.release()), ms).unref()
  }

  /** Resolves once all that it claimed is on the timeline. It never rejects. */
  async release(): Promise<void> {
    clearTimeout(this.#lapse)
    const ended = this.#recording?.end().catch((error: unknown) => this.#report("record a terminal's changes", error))
    this.#recording = undefined
    const earlier = this.#recorded
    await (this.#recorded = earlier.then(() => ended))
  }
}
