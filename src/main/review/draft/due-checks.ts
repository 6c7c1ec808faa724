import type { ProjectSettings } from '../../settings/types'
import type { Report } from '../../support/errors'
import { paragraphs } from '../../text/words'
import type { ReviewState } from '../review-state'
import { quoted } from '../wording'
import type { Drafts } from './drafts'

/** Runs the checks from the settings when a turn has ended. The agent hears of one that fails. */
export class DueChecks {
  readonly #underWay = new Set<Promise<void>>()
  readonly #closing = new AbortController()

  constructor(
    private readonly drafts: Drafts,
    private readonly state: ReviewState,
    private readonly settings: ProjectSettings,
    private readonly report: Report,
  ) {}

  start(draft: string): void {
    const work = this.#run(draft)
      .catch((error: unknown) => this.report('check a draft', error))
      .finally(() => this.#underWay.delete(work))
    this.#underWay.add(work)
  }

  async whenDone(): Promise<void> {
    await Promise.all(this.#underWay)
  }

  close(): Promise<void> {
    this.#closing.abort()
    return this.whenDone()
  }

  async #run(id: string): Promise<void> {
    const { drafts, state } = this
    const { signal } = this.#closing
    const isDue = (): boolean =>
      !signal.aborted && !state.workingIn.has(id) && drafts.list().some((draft) => draft.id === id)
    for (const command of this.settings.current().checks) {
      const runs = isDue() ? (await drafts.status(id)).runs : []
      if (!isDue()) return
      if (runs.some((run) => run.command === command && run.current && run.status !== 'stopped')) continue
      const { ending, output } = await drafts.check(id, command, { signal })
      if (ending === 'stopped') return
      if (ending !== 0)
        state.store.addFeedback(id, paragraphs(`The check \`${command}\` failed on your draft:`, quoted(output)))
    }
  }
}
