import { setTimeout as delay } from 'node:timers/promises'
import type { FileDiagnostics } from '../../shared/review'
import type { Diagnostics, OtherFiles } from '../diagnostics/types'
import { signatureOf, type Change, type FileState } from '../history/file-state'
import type { Report } from '../support/errors'
import { isSmallEnough, type ProblemFinder } from './problems'
import { errorsInWords, firstReports } from './wording'

/** A server is started only once the agent has paused, so a short run never pays for one. */
const PAUSE_BEFORE_STARTING = 2000
const PAUSE_WHEN_RUNNING = 100
const PATIENCE_MILLISECONDS = 10_000

export interface NewErrorsOptions {
  diagnostics: Pick<Diagnostics, 'covers' | 'isRunningFor'>
  finder: ProblemFinder
  /** What is at the paths of the changes now. */
  presentStates(changes: Change[]): Promise<Map<string, FileState>>
  /** Differs after any change to the project. */
  projectVersion(): number
  /** The agent may not read this file, and so hears nothing of it. */
  isHidden(path: string): boolean
  report: Report
}

/** What a waiting card showed of some changes, on the project as it was. */
interface Shown {
  key: string
  project: number
  reports: string[]
}

/** A check of the watched edits. It counts only for as long as it is its watch's. */
interface Look {
  timer: NodeJS.Timeout
  done?: Promise<void>
  reports?: string[]
}

interface Watch {
  /** From each file as it was before the first edit that the agent has had no word on. */
  edits: Map<string, { change: Change; encoding?: string }>
  /** By path, or under `ELSEWHERE`. */
  shown: Map<string, Shown>
  look?: Look
  /** Errors were seen in these edits, though perhaps before the project last changed. */
  isSuspect: boolean
}

const ELSEWHERE = ''

const keyOf = (changes: Change[]): string =>
  JSON.stringify(changes.map(({ path, before, after }) => [path, signatureOf(before), signatureOf(after)]))

const reportsOf = (path: string, result: FileDiagnostics, isChanged: boolean): string[] =>
  result.state === 'checked' ? [errorsInWords(path, result.server, result.introduced, { isChanged }) ?? []].flat() : []

/**
 * Finds the errors that an agent's edits bring to the project itself, in the background, and keeps them until the agent
 * is told. It is told only what was found on the project as it is by then, since the next edit may have mended it.
 */
export class NewErrors {
  readonly #watches = new Map<string, Watch>()

  constructor(private readonly options: NewErrorsOptions) {}

  /** The changes have been written. */
  watch(conversation: string, changes: Change[], encoding?: string): void {
    const watch = this.#watchOf(conversation)
    watch.isSuspect ||= this.#takeShown(watch, changes).some(({ reports }) => reports.length > 0)
    const covered = changes.filter((change) => this.options.diagnostics.covers(change.path) && isSmallEnough(change))
    for (const change of covered) {
      const first = watch.edits.get(change.path)?.change ?? change
      watch.edits.set(change.path, { change: { ...first, after: change.after }, encoding })
    }
    if (covered.length > 0) this.#lookAgain(watch)
  }

  projectChanged(): void {
    for (const watch of this.#watches.values()) if (watch.edits.size > 0) this.#lookAgain(watch)
  }

  /** Waits a while for the check, if errors are expected of it. A server that is too slow is waited for once. */
  async confirm(conversation: string, signal: AbortSignal): Promise<void> {
    const watch = this.#watches.get(conversation)
    const look = watch?.look
    if (!watch?.isSuspect || !look) return
    const patience = Promise.allSettled([delay(PATIENCE_MILLISECONDS, undefined, { ref: false, signal })])
    await Promise.race([this.#start(watch, look), patience])
    if (watch.look === look && !look.reports) watch.isSuspect = false
  }

  untold(conversation: string): { texts: string[]; markTold(): void } {
    const watch = this.#watches.get(conversation)
    const look = watch?.look
    const reports = look?.reports
    return {
      texts: firstReports(reports ?? []),
      markTold: () => void (reports && watch && watch.look === look && this.#clear(watch)),
    }
  }

  /** Keeps what a waiting card comes to show: of the file at `path`, or of the files that it does not change. */
  async showing<Result extends FileDiagnostics | OtherFiles>(
    { conversation, changes, path = ELSEWHERE }: { conversation: string; changes: Change[]; path?: string },
    finding: Promise<Result>,
  ): Promise<Result> {
    const [{ shown }, project] = [this.#watchOf(conversation), this.options.projectVersion()]
    const found: FileDiagnostics | OtherFiles = await finding
    const reports = 'state' in found ? reportsOf(path, found, true) : this.#reportsElsewhere(found)
    shown.set(path, { key: keyOf(changes), project, reports })
    return finding
  }

  /** The errors that the card of rejected changes showed, unless the project has changed since. */
  rejected(conversation: string, changes: Change[]): string[] {
    const shown = this.#takeShown(this.#watchOf(conversation), changes)
    return firstReports(
      shown.flatMap(({ project, reports }) => (project === this.options.projectVersion() ? reports : [])),
    )
  }

  drop(conversation: string): void {
    const watch = this.#watches.get(conversation)
    if (watch) this.#clear(watch)
    this.#watches.delete(conversation)
  }

  close(): void {
    for (const conversation of [...this.#watches.keys()]) this.drop(conversation)
  }

  #watchOf(conversation: string): Watch {
    const watch = this.#watches.get(conversation) ?? { edits: new Map(), shown: new Map(), isSuspect: false }
    this.#watches.set(conversation, watch)
    return watch
  }

  #takeShown({ shown }: Watch, changes: Change[]): Shown[] {
    const key = keyOf(changes)
    return [...changes.map(({ path }) => path), ELSEWHERE].flatMap((name) => {
      const found = shown.get(name)
      shown.delete(name)
      return found?.key === key ? [found] : []
    })
  }

  #clear(watch: Watch): void {
    clearTimeout(watch.look?.timer)
    watch.edits.clear()
    Object.assign(watch, { look: undefined, isSuspect: false })
  }

  #lookAgain(watch: Watch): void {
    const isRunning = [...watch.edits.keys()].every((path) => this.options.diagnostics.isRunningFor(path))
    const pause = isRunning ? PAUSE_WHEN_RUNNING : PAUSE_BEFORE_STARTING
    const look: Look = { timer: setTimeout(() => void this.#start(watch, look), pause).unref() }
    clearTimeout(watch.look?.timer)
    watch.look = look
  }

  #start(watch: Watch, look: Look): Promise<void> {
    return (look.done ??= this.#check(watch, look).catch((error: unknown) =>
      this.options.report('check an edit for errors', error),
    ))
  }

  async #check(watch: Watch, look: Look): Promise<void> {
    const { finder } = this.options
    const edits = [...watch.edits.values()]
    // A hook may have formatted the files since.
    const present = await this.options.presentStates(edits.map(({ change }) => change))
    const changes = edits.map(({ change }) => ({ ...change, after: present.get(change.path) ?? null }))
    const reports: string[] = []
    for (const { change, encoding } of edits) {
      if (watch.look !== look) return
      const { path, movedFrom } = change
      reports.push(...reportsOf(path, await finder.inFile(changes, { path, movedFrom, encoding }), true))
    }
    if (watch.look === look) reports.push(...this.#reportsElsewhere(await finder.inOtherFiles(changes)))
    if (watch.look !== look) return
    if (reports.length === 0) return this.#clear(watch)
    look.reports = reports
    watch.isSuspect = true
  }

  #reportsElsewhere({ results }: OtherFiles): string[] {
    return [...results].flatMap(([path, result]) => (this.options.isHidden(path) ? [] : reportsOf(path, result, false)))
  }
}
