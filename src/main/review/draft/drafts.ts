import type { DraftStatus } from '../../../shared/draft'
import type { Decision } from '../../../shared/review'
import type { Change } from '../../history/file-state'
import { UserError, type Report } from '../../support/errors'
import type { HeldCopy } from '../../support/program'
import type { Cause, Workspace } from '../../workspace/types'
import type { Decisions } from '../decisions'
import { appliedFiles, isBlockedByConflict, keptChanges, listedFiles, someFiles, statesOf } from '../file-list'
import type { FileUnderReview } from '../file/file-under-review'
import type { Review } from '../records'
import type { ReviewState } from '../review-state'
import { listOf } from '../wording'
import { beginDraft } from './begin'
import type { CheckRequest, CheckResult, Checks } from './checks'
import { isCache } from './copy-commands'
import { handOverConflicts, requestChanges } from './feedback'
import { IN_USE_ELSEWHERE, type OpenDrafts } from './open-drafts'
import type { RunReport } from './run-report'

export interface DraftsOptions {
  state: ReviewState
  decisions: Decisions
  opened: OpenDrafts
  checks: Checks
  runs: RunReport
  workspace: Pick<Workspace, 'changedOnDisk'>
  report: Report
}

type CheckOptions = Pick<CheckRequest, 'signal' | 'onOutput'>

const STILL_WORKING = 'The agent is still working in this draft. Wait for it, or stop it first.'

/** What the person does with a draft as a whole. Each throws UserError when it is refused. */
export class Drafts {
  constructor(private readonly options: DraftsOptions) {}

  /** Those that hold a change, oldest first. */
  list(): Review[] {
    const { store } = this.options.state
    return store.openReviews().filter((review) => review.kind === 'draft' && store.files(review).length > 0)
  }

  get(id: string): Review {
    const review = this.options.state.store.find(id)
    if (review?.kind === 'draft' && review.status === 'open') return review
    throw new UserError(`There is no draft ${id}. It may have been applied or dropped.`)
  }

  of(conversation: string): Review | undefined {
    return this.options.state.draftOf(conversation)
  }

  /** The conversation has a draft that is not done with, so its next turn goes on there whatever its mode. */
  isUnfinished(conversation: string): boolean {
    const { state } = this.options
    const draft = state.draftOf(conversation)
    return draft !== undefined && state.store.files(draft).length + state.store.feedbackOn(draft.id).length > 0
  }

  begin(conversation: string, cause: Cause): Review {
    return beginDraft(this.options.state, conversation, cause)
  }

  /** For the person's terminal. */
  async holdCopy(conversation: string): Promise<HeldCopy> {
    const { state, opened } = this.options
    const cause: Cause = { author: 'agent', label: 'Draft', conversation }
    const { id } = await state.inOrder(
      conversation,
      () => state.draftOf(conversation) ?? this.begin(conversation, cause),
    )
    return opened.holdForProgram(id, {})
  }

  /** Its files as they stand on the project now. It changes nothing, so it can be asked while the draft is in use. */
  presentFiles(id: string): Promise<FileUnderReview[]> {
    const { state } = this.options
    const review = state.store.review(id)
    return review.status === 'open'
      ? state.fitted(review, state.store.files(review))
      : Promise.resolve(state.store.files(review))
  }

  /** What Apply would write. */
  async changesOf(id: string): Promise<Change[]> {
    return keptChanges(appliedFiles(await this.presentFiles(id)))
  }

  async status(id: string): Promise<DraftStatus> {
    const { state, runs } = this.options
    return {
      ...(await runs.of(id, await this.presentFiles(id))),
      isWorking: state.workingIn.has(id),
      leftovers: (state.store.review(id).leftovers ?? []).filter((path) => !isCache(path)),
    }
  }

  output(id: string, run: number): string {
    return this.options.runs.output(id, run)
  }

  /** With `paths`, on those files alone. */
  async check(
    id: string,
    command: string,
    { paths, ...options }: CheckOptions & { paths?: string[] } = {},
  ): Promise<CheckResult> {
    const { state, opened, checks } = this.options
    const { conversation } = this.get(id)
    if (!state.workingIn.has(id)) await opened.peek(id)?.collect()
    const states = statesOf(keptChanges(appliedFiles(chosenFiles(await this.presentFiles(id), paths))))
    return checks.run({ ...options, draft: id, command, states, conversation })
  }

  /** Files in conflict stay behind in the draft. */
  decide(decision: Decision): Promise<void> {
    return this.whileStill(decision.id, () => this.options.decisions.decide(decision))
  }

  /** Merges with the project and writes all of the files, or those at `paths`, or nothing. */
  async apply(
    id: string,
    { paths, check, ...options }: CheckOptions & { paths?: string[]; check?: string } = {},
  ): Promise<Change[]> {
    const { decisions, runs, state } = this.options
    const chosenNow = async (): Promise<FileUnderReview[]> => {
      const files = chosenFiles(await this.presentFiles(id), paths)
      const conflicts = files.filter(isBlockedByConflict).map(({ conflict }) => conflict)
      if (conflicts.length > 0)
        throw new UserError(`Nothing was written, because of a conflict. ${conflicts.join(' ')}`)
      return files
    }
    this.get(id)
    await chosenNow()
    const checked = check === undefined ? undefined : await this.check(id, check, { ...options, paths })
    if (checked && checked.ending !== 0)
      throw new UserError(`Nothing was written, because the check did not pass: ${check}`)

    return this.whileStill(id, async () => {
      const { revision } = await state.withOpen(id, (review) => state.refresh(review))
      const files = await chosenNow()
      const changes = keptChanges(files)
      if (changes.length === 0) throw new UserError('Nothing is left to apply.')
      if (checked && checked.fingerprint !== (await runs.fingerprintAfter(changes))) {
        throw new UserError('Nothing was written, because files changed while the check ran. Run it again.')
      }
      await decisions.decide({ id, revision, verdict: 'accept' }, new Set(files.map((file) => file.id)))
      return changes
    })
  }

  drop(id: string): Promise<void> {
    const { state, decisions } = this.options
    this.get(id)
    return this.whileStill(id, async () => {
      const { revision } = await state.withOpen(id, (review) => state.refresh(review))
      await decisions.decide({ id, revision, verdict: 'reject' })
    })
  }

  /** Gives the message that the agent is to be sent. */
  requestChanges({ id, revision, reason }: { id: string; revision: number; reason?: string }): Promise<string> {
    const { state } = this.options
    return this.whileStill(id, () =>
      state.withOpen(id, async (stored) =>
        requestChanges(state, await state.asSeen(stored, revision), reason ?? stored.reason),
      ),
    )
  }

  handOverConflicts(id: string): Promise<string> {
    const { state, workspace } = this.options
    return this.whileStill(id, () =>
      state.withOpen(id, async (stored) => handOverConflicts(state, workspace, await state.refresh(stored))),
    )
  }

  /** Runs `work` while nothing else changes the draft, and ends the draft if that settles it. */
  async whileStill<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const { state, opened, checks, report } = this.options
    if (state.workingIn.has(id)) throw new UserError(STILL_WORKING)
    const open = await opened.whenSteady(id)
    if (!open && state.isInUse(id)) throw new UserError(IN_USE_ELSEWHERE)
    try {
      return await (open ? open.caughtUp(work) : work())
    } finally {
      if (state.store.find(id)?.status !== 'open') {
        await checks.stop(id)
        await opened.end(id).catch((error: unknown) => report("free a draft's folder", error))
      }
    }
  }
}

/** A folder stands for the files in it, and either end of a move for the move. */
function chosenFiles(files: FileUnderReview[], paths: string[] | undefined): FileUnderReview[] {
  const isAt = ({ base, proposed }: FileUnderReview, path: string): boolean =>
    [base.path, proposed.path].some((own) => path === '' || own === path || own.startsWith(`${path}/`))
  const strangers = paths?.filter((path) => !listedFiles(files).some((file) => isAt(file, path))) ?? []
  if (strangers.length > 0)
    throw new UserError(`The draft does not change ${listOf(strangers)}, so nothing was written.`)
  return someFiles(files, (file) => paths?.some((path) => isAt(file, path)) ?? true)
}
