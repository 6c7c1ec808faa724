// Invariant: the folder is the project plus the draft's proposed states, but for what programs have changed in it and
// has not been collected yet. So it is always collected before it is updated.
import pLimit from 'p-limit'
import type { Collected, DraftCopy, DraftStates, UpdateOptions } from '../../drafts/types'
import type { ProjectSettings } from '../../settings/types'
import { UserError } from '../../support/errors'
import { groupedBy } from '../../support/grouped-by'
import { proposedStates } from '../file-list'
import type { FileUnderReview } from '../file/file-under-review'
import { holderOf } from '../file/texts'
import type { Review } from '../records'
import type { ReviewState } from '../review-state'
import type { ProposalOutcome } from '../types'
import type { CopyCommand, CopyCommandResult, OriginOf } from '../work-folder'
import { allowedChangesOf, executeIn } from './copy-commands'
import { keyOfStates, type Run, type Runs } from './runs'
import { signatureOfCall, stage, type DraftChange, type Staged } from './staging'

/** A draft's record in the database, as its folder needs it. */
export class DraftRecord {
  constructor(
    readonly id: string,
    private readonly state: ReviewState,
    private readonly settings: ProjectSettings,
    /** For a sub-agent's draft: its parent's states, on which it rests. */
    readonly beneath: DraftStates = new Map(),
  ) {}

  get review(): Review {
    return this.state.store.review(this.id)
  }

  files(): FileUnderReview[] {
    return this.state.store.files(this.review)
  }

  states(): DraftStates {
    return new Map([...this.beneath, ...proposedStates(this.files())])
  }

  /** Merges the project's changes into its files. */
  async takeInProject(): Promise<void> {
    await this.state.withOpen(this.id, (review) => (review.kind === 'draft' ? this.state.refit(review) : review))
  }

  stage(change: DraftChange, options?: { leaveConflicts: boolean }): Promise<Staged> {
    return this.state.withOpen(this.id, (review) => stage(this.state, review, change, options))
  }

  /** The call that last changed one of its files was this very one. */
  isRepeat(change: DraftChange): boolean {
    const call = signatureOfCall(change)
    return call !== undefined && this.files().some(({ lastCall }) => lastCall === call)
  }

  /** `staged` is of the last origin. */
  async absorb(
    collected: Collected,
    originOf: (path: string) => Omit<DraftChange, 'changes'> | undefined = () => undefined,
  ): Promise<{ staged?: Staged; refused: string[] }> {
    const { changes, refused } = allowedChangesOf(collected, this.settings)
    let staged: Staged | undefined
    // Both ends of a move have one origin.
    for (const [origin, own] of groupedBy(changes, ({ path, movedFrom }) => originOf(movedFrom ?? path)))
      staged = await this.stage({ ...origin, changes: own })
    const { leftovers } = collected
    if (leftovers.join('\0') !== (this.review.leftovers ?? []).join('\0')) {
      await this.state.withOpen(this.id, (review) => this.state.save({ ...review, leftovers }))
    }
    await collected.commit()
    return { staged, refused }
  }
}

/** A draft whose folder is in use. One thing at a time happens in it, so that each change has one cause. */
export class OpenDraft {
  readonly ending = new AbortController()
  /** A program has been left running, so files can change at any time. */
  hasLooseProgram = false
  /** The last collection failed, as on a full disk, so the folder may hold the only copy of a change. */
  holdsUncollected = false
  /** How many commands have written in lent folders, as an install does. */
  lentWriteCount = 0
  readonly #inOrder = pLimit(1)
  /** Set while a guest works here. An update would take back what it is writing, so that waits until it has gone. */
  #guest: { originOf: OriginOf; refused: Set<string>; isUpdateDue: boolean } | undefined

  constructor(
    readonly record: DraftRecord,
    readonly copy: DraftCopy,
    private readonly runs: Runs,
    private readonly projectRoot: string,
  ) {}

  collect(): Promise<void> {
    return this.#inOrder(async () => void (await this.#collect()))
  }

  /** Brings record and folder up to date with each other and with the project, and keeps them so during `work`. */
  caughtUp<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#inOrder(async () => {
      await this.#collect()
      const before = keyOfStates(this.record.states())
      try {
        await this.record.takeInProject()
        return await work()
      } finally {
        const isOpen = this.record.review.status === 'open'
        if (isOpen && keyOfStates(this.record.states()) !== before) await this.#update()
      }
    })
  }

  /** The person's changes flow in. */
  update(options: UpdateOptions): Promise<void> {
    return this.#inOrder(async () => {
      await this.#collect()
      await this.record.takeInProject()
      await this.#update(options)
    })
  }

  /** A file tool's change. `afterwards` may change more, as a hook does. */
  write(change: DraftChange, afterwards?: () => Promise<string | undefined>): Promise<ProposalOutcome> {
    return this.#inOrder(async (): Promise<ProposalOutcome> => {
      if (this.hasLooseProgram) await this.#collect()
      if (this.record.isRepeat(change)) return { kind: 'duplicate', isStaged: true }
      let staged: Staged
      try {
        await this.copy.write(change.changes, change.bytes ?? new Map())
        staged = await this.record.stage(change)
      } catch (error) {
        await this.#update()
        if (error instanceof UserError) return { kind: 'failed', report: error.message }
        throw error
      }
      if (staged.wasMerged) await this.#update()
      const report = await afterwards?.()
      if (afterwards) await this.#collect({ cause: change.cause })
      return { kind: 'staged', changes: staged.changes, altered: false, report: report ?? '' }
    })
  }

  /** Work that was done elsewhere. What does not fit is left out. */
  merge(change: DraftChange): Promise<Staged> {
    return this.#inOrder(async () => {
      await this.#collect()
      const staged = await this.record.stage(change, { leaveConflicts: true })
      await this.#update()
      return staged
    })
  }

  run({ command, callId, cause, execute }: CopyCommand): Promise<CopyCommandResult> {
    return this.#inOrder(async () => {
      if (this.hasLooseProgram) await this.#collect()
      const found = {
        time: new Date().toISOString(),
        fingerprint: this.copy.fingerprint(),
        statesKey: keyOfStates(this.record.states()),
      }
      const { mayRunOn, ...result } = await executeIn(this.copy, this.projectRoot, execute)
      this.hasLooseProgram ||= mayRunOn
      const { staged, refused } = await this.#collect({ callId, tool: 'Bash', cause })
      const { ending: status, lentWrites, output } = result
      if (lentWrites.length > 0) this.lentWriteCount++
      this.runs.add(
        this.record.id,
        { ...found, command, kind: 'command', status, lentWrites, changedFiles: Boolean(staged) },
        output,
      )
      const outcome = staged && ({ kind: 'staged', changes: staged.changes, altered: false, report: '' } as const)
      return { ...result, refused, outcome }
    })
  }

  /** Until the guest has left, `originOf` says whose each change is. Leaving gives the changes that were taken back. */
  admitGuest(originOf: OriginOf): () => Promise<string[]> {
    const guest = { originOf, refused: new Set<string>(), isUpdateDue: false }
    this.#guest = guest
    this.hasLooseProgram = true
    return () =>
      this.#inOrder(async () => {
        await this.#collect().finally(() => (this.#guest = undefined))
        if (guest.isUpdateDue) await this.#update()
        return [...guest.refused]
      })
  }

  /** A command that Stet only heard of. */
  addReportedRun(run: Pick<Run, 'command' | 'status' | 'lentWrites' | 'reportedBy'>, output: string): void {
    if (run.lentWrites.length > 0) this.lentWriteCount++
    const unknown = { fingerprint: '', statesKey: '', changedFiles: false }
    this.runs.add(this.record.id, { ...run, ...unknown, kind: 'command', time: new Date().toISOString() }, output)
  }

  async #collect(origin?: Omit<DraftChange, 'changes'>): ReturnType<DraftRecord['absorb']> {
    const guest = this.#guest
    this.holdsUncollected = true
    const collected = await this.copy.collect(holderOf(this.record.id))
    const absorbed = await this.record.absorb(collected, guest?.originOf ?? (() => origin))
    this.holdsUncollected = false
    if (absorbed.refused.length === 0 && !absorbed.staged?.wasMerged) return absorbed
    if (guest) {
      for (const refusal of absorbed.refused) guest.refused.add(refusal)
      guest.isUpdateDue = true
    } else {
      await this.#update()
    }
    return absorbed
  }

  #update(options?: UpdateOptions): Promise<void> {
    return this.copy.update(this.record.states(), options)
  }
}
