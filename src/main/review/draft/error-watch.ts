import { once } from 'node:events'
import type { Problem } from '../../../shared/review'
import type { ServerPoolOptions } from '../../diagnostics/server-pool'
import { groupedBy } from '../../support/grouped-by'
import { changesOfFiles } from '../file/file-under-review'
import { errorsInWords, firstReports } from '../wording'
import type { DraftErrors } from '../work-folder'
import type { Baseline } from './baseline'
import { CopyInspector } from './copy-inspector'
import type { OpenDraft } from './open-draft'
import { keyOfStates } from './runs'
import { encodingsOf, hasErrors, subjectOf, surveyOf, type Survey } from './survey'

const PATIENCE_MILLISECONDS = 30_000

interface Report {
  text: string
  /** They stay the same when an error only moves. */
  keys: string[]
}

/** One look at the draft as it was at one time. It is stopped when the draft moves on. */
interface Look {
  key: string
  stop: AbortController
  done: Promise<void>
  found?: { survey: Survey; reports: Report[] }
}

const keysOf = (path: string, errors: Problem[]): string[] =>
  [...groupedBy(errors, ({ message }) => message)].flatMap(([message, same]) =>
    same.map((_, count) => JSON.stringify([path, message, count])),
  )

/** Looks for a draft's new errors while an agent works in it, and knows which of them it has been told of. */
export class ErrorWatch implements DraftErrors {
  readonly #inspector: CopyInspector
  readonly #keyAtStart: string
  readonly #obstacles = new Map<string, string | undefined>()
  #look?: Look
  #told = new Set<string>()
  #isClosed = false

  constructor(
    private readonly draft: OpenDraft,
    private readonly baseline: Baseline,
    private readonly keyOfProject: () => string,
    private readonly options: ServerPoolOptions,
  ) {
    this.#inspector = new CopyInspector(draft.copy, options)
    this.#keyAtStart = this.#key()
  }

  untold(): { texts: string[]; markTold(): void } {
    const reports = this.#lookIfChanged()?.found?.reports
    const news = reports?.filter(({ keys }) => keys.some((key) => !this.#told.has(key))) ?? []
    return {
      texts: firstReports(news.map(({ text }) => text)),
      markTold: () => void (this.#told = reports ? new Set(reports.flatMap(({ keys }) => keys)) : this.#told),
    }
  }

  async waitForUntold(signal: AbortSignal): Promise<boolean> {
    if (!this.#lookIfChanged()) return false
    signal.throwIfAborted()
    const patience = AbortSignal.timeout(PATIENCE_MILLISECONDS)
    await Promise.race([this.survey(), once(signal, 'abort'), once(patience, 'abort')])
    signal.throwIfAborted()
    return this.untold().texts.length > 0
  }

  /** Of the draft as it is when the answer comes. Undefined when that failed, or the turn ended first. */
  async survey(): Promise<Survey | undefined> {
    while (!this.#isClosed) {
      const look = this.#lookNow()
      await look.done
      if (!this.#isClosed && look.key === this.#key()) return look.found?.survey
    }
    return undefined
  }

  /** Gives the survey of the draft as it is left, if one was finished. */
  async close(): Promise<Survey | undefined> {
    const look = this.#look
    this.#isClosed = true
    look?.stop.abort()
    await this.#inspector.close()
    return look?.found && look.key === this.#key() ? look.found.survey : undefined
  }

  #key(): string {
    return `${keyOfStates(this.draft.record.states())} ${this.draft.lentWriteCount}`
  }

  /** A turn that changes nothing pays for no server. */
  #lookIfChanged(): Look | undefined {
    return this.#look || this.#key() !== this.#keyAtStart ? this.#lookNow() : undefined
  }

  #lookNow(): Look {
    const [key, last] = [this.#key(), this.#look]
    if (last?.key === key) return last
    last?.stop.abort()
    const look: Look = { key, stop: new AbortController(), done: Promise.resolve(last?.done) }
    const { signal } = look.stop
    look.done = look.done
      .then(async () => void (look.found = await this.#find(signal)))
      .catch((error: unknown) =>
        signal.aborted ? undefined : this.options.report('look for errors in a draft', error),
      )
    return (this.#look = look)
  }

  async #find(signal: AbortSignal): Promise<Look['found']> {
    signal.throwIfAborted()
    const { record, lentWriteCount } = this.draft
    const files = record.files()
    const subject = await subjectOf(
      changesOfFiles(files, 'proposed'),
      encodingsOf(files),
      this.options,
      this.#obstacles,
    )
    if (subject.shares.length === 0) return undefined
    const surroundings = JSON.stringify([this.keyOfProject(), lentWriteCount, record.review.leftovers])
    this.#inspector.follow(subject.changes, surroundings)
    const survey = await surveyOf(this.#inspector, subject, signal)
    const suspects = survey.files.filter(hasErrors)
    const compared = await this.baseline.compare(suspects, subject, record.beneath, signal)
    const reports = suspects.flatMap(({ path, isChanged, spec }) => {
      const result = compared.get(path)
      const errors = result?.state === 'checked' ? result.introduced.filter(({ severity }) => severity === 'error') : []
      const text = errorsInWords(path, spec.name, errors, { isChanged })
      return text ? [{ text, keys: keysOf(path, errors) }] : []
    })
    return { survey, reports }
  }
}
