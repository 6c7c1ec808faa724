import type { Publish } from '../../shared/contract'
import type {
  Amendment,
  BatchView,
  Decision,
  FileDiagnostics,
  ProposalSummary,
  ProposedFile,
} from '../../shared/review'
import type { ReviewMode } from '../../shared/settings-schema'
import type { EntrySummary } from '../../shared/timeline'
import type { Store } from '../store/store'
import type { Unsubscribe } from '../support/listeners'
import { createDiffer } from '../text/diff/differ'
import { amend, amendBatch } from './amend'
import { decideBatch, type BatchRevision } from './batch'
import { pathsOf } from './change'
import { decide, type CardDecision } from './decide'
import { createDesk } from './desk'
import { Lane } from './lane'
import { createNewErrors } from './new-errors'
import { openNotices } from './notices'
import { overlayOf } from './overlay'
import type { Parts } from './parts'
import { openProposals, summaryOf } from './proposals'
import { isStaged, loadPending, refresh } from './refresh'
import { revert } from './revert'
import { createSecretScan } from './secret-scan'
import type { Desk } from './types'
import { batchDiagnostics, batchView, cardDiagnostics, cardFiles } from './views'

/** What the person does throws UserError when it is refused, and has then changed nothing. */
export interface Reviews {
  deskFor(conversation: string, mode: () => ReviewMode): Desk
  list(conversation: string): ProposalSummary[]
  /** Fits what is pending to the files, for changes that this process has not heard of. */
  refresh(conversation: string): Promise<void>
  files(id: string): Promise<{ revision: number; files: ProposedFile[] }>
  diagnostics(id: string, path: string): Promise<FileDiagnostics>
  amend(request: { id: string; revision: number; amendment: Amendment }): Promise<void>
  decide(request: CardDecision): Promise<void>
  revert(id: string): Promise<void>

  batch(conversation: string): Promise<BatchView>
  batchDiagnostics(conversation: string, path: string): Promise<FileDiagnostics>
  amendBatch(request: BatchRevision & { amendment: Amendment }): Promise<void>
  decideBatch(request: BatchRevision & { decision: Decision }): Promise<void>

  /** Waiting and staged cards. */
  waitingCount(conversation: string): number
  onChange(listener: (conversation: string) => void): Unsubscribe
  /** Moves the cards of these calls to the conversation that an abandoned branch has become. */
  reassign(callIds: string[], from: string, to: string): Promise<void>
  /** Drops a deleted conversation's cards. */
  forget(conversation: string): Promise<void>
  /** Calls that still wait are answered `awaiting`, and their cards stay. */
  close(): Promise<void>
}

export type ReviewsOptions = Pick<Parts, 'workspace' | 'settings' | 'diagnostics' | 'hooks' | 'report'> & {
  store: Store
  publish: Publish
}

export function createReviews({ store, publish, ...given }: ReviewsOptions): Reviews {
  const { workspace, diagnostics, report } = given
  const lanes = new Map<string, Lane>()
  const proposals = openProposals({ db: store.db, contents: workspace.contents, publish })
  const parts: Parts = {
    ...given,
    proposals,
    differ: createDiffer(),
    scanForSecrets: createSecretScan(report),
    notices: openNotices(store.db),
    newErrors: createNewErrors({
      root: workspace.root,
      diagnostics,
      report,
      overlayOf: async (conversation) => overlayOf((await loadPending({ proposals }, conversation)).filter(isStaged)),
    }),
    laneOf(conversation) {
      const lane = lanes.get(conversation) ?? new Lane()
      lanes.set(conversation, lane)
      return lane
    },
  }

  const inLane = <Value>(conversation: string, work: () => Promise<Value> | Value): Promise<Value> =>
    parts.laneOf(conversation).inOrder(work)
  const inLaneOf = async (id: string, work: () => Promise<void>): Promise<void> =>
    inLane(proposals.get(id).conversation, work)
  const refreshed = (conversation: string): ReturnType<typeof refresh> =>
    inLane(conversation, () => refresh(parts, conversation))

  function follow(entry: EntrySummary): void {
    const [{ files } = entry] = entry.fileCount > entry.files.length ? workspace.entriesAfter(entry.id - 1) : []
    diagnostics.changedOnDisk(files)
    const changed = new Set(files.map(({ path }) => path))
    const touched = proposals.pending().filter(({ changes }) => pathsOf(changes).some((path) => changed.has(path)))
    for (const conversation of new Set(touched.map((proposal) => proposal.conversation))) {
      refreshed(conversation).catch((error: unknown) => report('fit waiting edits to a changed file', error))
    }
  }
  const stopFollowing = workspace.onEntry(follow)

  function dismissWaiters(lane: Lane): void {
    for (const answer of [...lane.waiters.values()]) answer({ kind: 'awaiting' })
  }

  return {
    deskFor: (conversation, mode) => createDesk(parts, conversation, mode),
    list: (conversation) => proposals.all(conversation).map(summaryOf),
    refresh: async (conversation) => void (await refreshed(conversation)),
    files: (id) => cardFiles(parts, id),
    diagnostics: (id, path) => cardDiagnostics(parts, id, path),
    amend: (request) => inLaneOf(request.id, () => amend(parts, request)),
    decide: (request) => inLaneOf(request.id, () => decide(parts, request)),
    revert: (id) => inLaneOf(id, () => revert(parts, id)),

    batch: async (conversation) => batchView(parts, (await refreshed(conversation)).filter(isStaged)),
    batchDiagnostics: (conversation, path) => batchDiagnostics(parts, conversation, path),
    amendBatch: (request) => inLane(request.conversation, () => amendBatch(parts, request)),
    decideBatch: (request) => inLane(request.conversation, () => decideBatch(parts, request)),

    waitingCount: (conversation) => proposals.pending(conversation).length,
    onChange: proposals.onChange,
    async reassign(callIds, from, to) {
      await inLane(from, () => {
        const calls = new Set(callIds)
        for (const proposal of proposals.all(from).filter(({ callId }) => calls.has(callId))) {
          proposals.save({ ...proposal, conversation: to, cause: { ...proposal.cause, conversation: to } })
        }
        parts.notices.drop(from, callIds)
        parts.newErrors.drop(from)
      })
      await refreshed(to)
    },
    forget: (conversation) =>
      inLane(conversation, () => {
        dismissWaiters(parts.laneOf(conversation))
        parts.newErrors.drop(conversation)
        parts.notices.untold(conversation).markTold()
        proposals.forget(conversation)
      }),
    async close() {
      stopFollowing()
      await Promise.all([...lanes.values()].map((lane) => lane.inOrder(dismissWaiters, lane)))
      parts.newErrors.close()
      await parts.differ.close()
    },
  }
}
