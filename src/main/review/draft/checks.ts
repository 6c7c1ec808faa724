import { randomUUID } from 'node:crypto'
import type { Ending } from '../../../shared/draft'
import type { DraftFolders, DraftStates, Fingerprint, OpenOptions } from '../../drafts/types'
import { CappedOutput } from '../../terminal/capped-output'
import { runCommand } from '../../terminal/run-command'
import { executeIn } from './copy-commands'
import { keyOfStates, type Run, type Runs } from './runs'
import { withFailingPipes } from './test-commands'

const TIMEOUT_MS = 30 * 60_000

export interface CheckRequest {
  draft: string
  conversation: string
  command: string
  /** What Apply would write. */
  states: DraftStates
  signal?: AbortSignal
  onOutput?(text: string): void
}

export interface CheckResult {
  ending: Ending
  output: string
  fingerprint: Fingerprint
}

interface RunningCheck {
  /** Below zero, so that it is no stored run's. */
  id: number
  draft: string
  run: Run
  shown: string
  stop: AbortController
}

const SHOWN_CHARACTERS = 32_000

/** Runs commands on exactly what Apply would leave, each in a copy of its own, so what they write is never applied. */
export class Checks {
  readonly #running = new Map<RunningCheck, Promise<unknown>>()
  #lastId = 0

  constructor(
    private readonly folders: DraftFolders,
    private readonly runs: Runs,
    private readonly projectRoot: string,
    private readonly accessFor: (conversation: string) => OpenOptions['access'],
    private readonly onChange: (draft: string) => void,
  ) {}

  runningIn(draft: string): { id: number; run: Run; shown: string }[] {
    return [...this.#running.keys()].filter((check) => check.draft === draft)
  }

  /** Without a draft, those of all. */
  async stop(draft?: string): Promise<void> {
    const stopped = [...this.#running].filter(([check]) => draft === undefined || check.draft === draft)
    for (const [check] of stopped) check.stop.abort()
    await Promise.allSettled(stopped.map(([, ended]) => ended))
  }

  run(request: CheckRequest): Promise<CheckResult> {
    const { draft, command, states } = request
    const found = { time: new Date().toISOString(), fingerprint: '', statesKey: keyOfStates(states) }
    const run: Run = { ...found, command, kind: 'check', status: 'running', changedFiles: false, lentWrites: [] }
    const check = { id: --this.#lastId, draft, run, shown: '', stop: new AbortController() }
    const ended = this.#perform(check, request).finally(() => {
      this.#running.delete(check)
      this.onChange(draft)
    })
    this.#running.set(check, ended)
    this.onChange(draft)
    return ended
  }

  async #perform(
    check: RunningCheck,
    { draft, conversation, command, states, ...request }: CheckRequest,
  ): Promise<CheckResult> {
    const signal = AbortSignal.any([check.stop.signal, ...(request.signal ? [request.signal] : [])])
    const folder = `check-${randomUUID()}`
    const printed = new CappedOutput()
    function onOutput(text: string): void {
      printed.add(text)
      check.shown = (check.shown + text).slice(-SHOWN_CHARACTERS)
      request.onOutput?.(text)
    }
    try {
      const copy = await this.folders.open(folder, { states, access: this.accessFor(conversation), signal })
      const fingerprint = (check.run.fingerprint = copy.fingerprint())
      this.onChange(draft)
      const { ending, output } = await executeIn(copy, this.projectRoot, async (place) => {
        const status = await runCommand({
          ...place,
          command: withFailingPipes(command),
          timeoutMs: TIMEOUT_MS,
          signal,
          onOutput,
        })
        return { ending: status, output: printed.take() }
      })
      this.runs.add(draft, { ...check.run, status: ending }, output)
      return { ending, output, fingerprint }
    } catch (error) {
      if (signal.aborted) return { ending: 'stopped', output: '', fingerprint: '' }
      throw error
    } finally {
      await this.folders.finish(folder)
    }
  }
}
