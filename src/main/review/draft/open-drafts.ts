import { setTimeout as delay } from 'node:timers/promises'
import type { DraftFolders, DraftStates, OpenOptions } from '../../drafts/types'
import type { ProjectSettings } from '../../settings/types'
import { waitForLock } from '../../store/lock'
import type { Lock } from '../../store/store'
import { UserError, type Report } from '../../support/errors'
import type { HeldCopy } from '../../support/program'
import { SharedResources, type Held } from '../../support/shared-resources'
import { holderOf } from '../file/texts'
import type { ReviewState } from '../review-state'
import { DraftRecord, OpenDraft } from './open-draft'
import type { Runs } from './runs'

/** Another process holds the lock for a moment whenever it looks whether the draft is in use. */
const LOCK_PATIENCE_MS = 1000
/** While a program runs on, its changes are looked for this often, or at this many times a look's own length. */
const LEAST_PAUSE_MS = 1000
const PAUSE_FACTOR = 10

export const IN_USE_ELSEWHERE = 'Another Stet window or command is working in this draft. Finish there first.'

export type HoldOptions = Pick<OpenOptions, 'signal' | 'onProgress' | 'network'> & { beneath?: DraftStates }

interface Opened {
  draft: OpenDraft
  lock: Lock
}

export interface OpenDraftsOptions {
  state: ReviewState
  folders: DraftFolders
  runs: Runs
  settings: ProjectSettings
  projectRoot: string
  accessFor(conversation: string): OpenOptions['access']
  report: Report
}

/** A draft's folder is open for as long as a turn, a command or a terminal holds it. */
export class OpenDrafts {
  readonly #opened = new SharedResources<Opened>((opened) => this.#close(opened))

  constructor(private readonly options: OpenDraftsOptions) {}

  peek(id: string): OpenDraft | undefined {
    return this.#opened.peek(id)?.draft
  }

  /** As `peek`, once it has finished opening or closing. */
  async whenSteady(id: string): Promise<OpenDraft | undefined> {
    await this.#opened.whenSettled(id)
    return this.peek(id)
  }

  /** After a crash: keeps what programs had changed in the draft's folder. */
  async collectLeft(id: string, beneath?: DraftStates): Promise<void> {
    if (this.options.folders.interrupted().includes(id)) await (await this.hold(id, { beneath })).release()
  }

  /** `wasOpen`: it has not just been brought up to date. */
  async hold(id: string, holdOptions: HoldOptions): Promise<Held<OpenDraft> & { wasOpen: boolean }> {
    let wasOpen = true
    const { value, release } = await this.#opened.hold(id, () => {
      wasOpen = false
      return this.#open(id, holdOptions)
    })
    return { value: value.draft, release, wasOpen }
  }

  /** For a terminal or a background command. What it changes joins the draft as it comes. */
  async holdForProgram(id: string, holdOptions: HoldOptions): Promise<HeldCopy> {
    const { state } = this.options
    const { value: draft, release } = await this.hold(id, holdOptions)
    const released = new AbortController()
    draft.hasLooseProgram = true
    const following = this.#follow(draft, AbortSignal.any([released.signal, draft.ending.signal]))
    const { root: cwd, launch } = draft.copy.sandbox
    return {
      ...{ cwd, launch, draft: id, ended: draft.ending.signal },
      async release() {
        released.abort()
        await following
        if (draft.ending.signal.aborted) return release()
        const { conversation } = draft.record.review
        await draft.collect().finally(release)
        await state.refreshAll(conversation)
      },
    }
  }

  /** For a draft that is settled: ends what runs in it, and frees its folder for the next. */
  async end(id: string): Promise<void> {
    this.peek(id)?.ending.abort()
    await this.options.folders.finish(id)
  }

  /** Ends the programs that hold a draft open. */
  async close(): Promise<void> {
    for (const { draft } of this.#opened.values()) {
      await this.#collectLast(draft)
      draft.ending.abort()
    }
    await this.#opened.whenSettled()
  }

  async #open(id: string, { beneath, ...openOptions }: HoldOptions): Promise<Opened> {
    const { state, folders, runs, settings, projectRoot, accessFor } = this.options
    const deadline = Date.now() + LOCK_PATIENCE_MS
    const lock = await waitForLock(
      () => state.lockDraft(id),
      () => Date.now() > deadline,
    )
    if (!lock) throw new UserError(IN_USE_ELSEWHERE)
    try {
      const record = new DraftRecord(id, state, settings, beneath)
      if (!folders.interrupted().includes(id)) await record.takeInProject()
      const copy = await folders.open(id, {
        ...openOptions,
        access: accessFor(record.review.conversation),
        states: record.states(),
        async recover(left) {
          await record.absorb(await left.collect(holderOf(id)))
          await record.takeInProject()
          return record.states()
        },
      })
      state.openHere.add(id)
      return { draft: new OpenDraft(record, copy, runs, projectRoot), lock }
    } catch (error) {
      lock.release()
      throw error
    }
  }

  async #follow(draft: OpenDraft, signal: AbortSignal): Promise<void> {
    for (let pause = LEAST_PAUSE_MS; ;) {
      await Promise.allSettled([delay(pause, undefined, { signal })])
      if (signal.aborted) return
      const startedAt = Date.now()
      try {
        await draft.collect()
      } catch (error) {
        if (!signal.aborted) this.options.report('follow what changes in a draft', error)
        return
      }
      pause = Math.max(LEAST_PAUSE_MS, Math.min(Date.now() - startedAt, LEAST_PAUSE_MS) * PAUSE_FACTOR)
    }
  }

  async #collectLast(draft: OpenDraft): Promise<void> {
    if (!draft.hasLooseProgram || draft.ending.signal.aborted) return
    try {
      await draft.copy.stopCommands()
      await draft.collect()
    } catch (error) {
      this.options.report('keep what changed in a draft', error)
    }
  }

  /** A draft that holds nothing needs no folder of its own. */
  async #close({ draft, lock }: Opened): Promise<void> {
    const { state, folders } = this.options
    const { id } = draft.record
    try {
      await this.#collectLast(draft)
      const { holdsUncollected } = draft
      const review = draft.ending.signal.aborted || holdsUncollected ? undefined : state.store.find(id)
      const isEmpty = review && state.store.files(review).length === 0 && !review.leftovers?.length
      const isSpare = isEmpty && (await draft.copy.sandbox.writtenLayers()).every((folder) => folder.endsWith('.git'))
      await (isSpare ? folders.finish(id) : draft.copy.close({ holdsUncollected }))
    } finally {
      state.openHere.delete(id)
      lock.release()
    }
  }
}
