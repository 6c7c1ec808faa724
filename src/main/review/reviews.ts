import type { Handlers } from '../../shared/command'
import type { Publish } from '../../shared/contract'
import type { ProposalSummary, reviewCommands } from '../../shared/review'
import type { ReviewMode } from '../../shared/settings-schema'
import type { EntrySummary } from '../../shared/timeline'
import type { Diagnostics } from '../diagnostics/types'
import type { Change, FileState } from '../history/file-state'
import { byPath } from '../history/project-path'
import { hiddenBy } from '../permissions/path-rules'
import type { Unsubscribe } from '../support/listeners'
import { createDiffer } from '../text/diff/differ'
import { moveCards } from './branch'
import { createConversationReview } from './conversation-review'
import { Decisions } from './decisions'
import { cardDiffOf, diffSinceLookOf, problemsOf, reviewedDiffOf, untouchedErrorsOf } from './diffs'
import { createDrafting, type Drafting, type DraftingOptions } from './draft/drafting'
import { putDraftBack, type DraftGoingBack } from './draft/going-back'
import { listedFiles, statesOf } from './file-list'
import { rowOf } from './file/file-under-review'
import { addComment, chooseIn, editComment, tick } from './marking'
import { NewErrors } from './new-errors'
import { outcomeOf } from './outcomes'
import { problemFinderOf } from './problems'
import { Proposals } from './proposals'
import { revert } from './revert'
import { ReviewState } from './review-state'
import { createSecretScan } from './secret-scan'
import { ReviewStore } from './store'
import { summaryOfReview } from './summaries'
import type { ConversationReview, ProposalOutcome } from './types'
import { createReviewWriter } from './writer'

export interface Reviews {
  /** What the person does. Each throws UserError when it is refused, and has then changed nothing. */
  commands: Omit<Handlers<typeof reviewCommands>, 'review.openInEditor'>
  drafting: Drafting
  forConversation(conversation: string, mode: () => ReviewMode): ConversationReview
  cardsOf(conversation: string): ProposalSummary[]
  /** For a call whose answer was lost. Undefined when it made no card. */
  outcomeOfCall(conversation: string, callId: string): ProposalOutcome | undefined
  /** How many reviews wait for a decision. */
  waitingCount(conversation: string): number
  onChange(listener: (conversation: string) => void): Unsubscribe
  /** Moves the cards of these calls to the conversation that an abandoned branch has become. */
  reassign(callIds: string[], from: string, to: string): Promise<void>
  putDraftBack(request: DraftGoingBack): Promise<void>
  /** Drops a deleted conversation's cards and drafts. */
  forget(conversation: string): Promise<void>
  /** Calls that still wait are answered `awaiting`, and their cards stay. */
  close(): Promise<void>
}

const ERROR_CHECKS = 'review:error-checks'
const MOST_REJECTED_DRAFTS = 5

export function createReviews(options: DraftingOptions & { diagnostics: Diagnostics; publish: Publish }): Reviews {
  const { workspace, settings, diagnostics, hooks, publish, report } = options
  const { contents } = workspace
  const differ = createDiffer()
  const store = new ReviewStore(options.store.db)
  const state = new ReviewState(store, workspace, options.store, differ, publish)
  const writer = createReviewWriter(workspace, settings, hooks)
  const proposals = new Proposals(state, writer, workspace)
  const finder = problemFinderOf(diagnostics, contents)
  const newErrors = new NewErrors({
    diagnostics,
    finder,
    presentStates,
    report,
    projectVersion: () => workspace.latestEntryId(),
    isHidden: (path) => hiddenBy(settings.current())(path),
  })
  const decisions = new Decisions(state, writer, newErrors)
  const drafting = createDrafting(state, decisions, options)
  const problemSources = { finder, newErrors, drafts: drafting.problems }
  const scanForSecrets = createSecretScan(report)

  async function presentStates(changes: Change[]): Promise<Map<string, FileState>> {
    const written = statesOf(changes)
    const changed = await workspace.changedOnDisk(written, ERROR_CHECKS).finally(() => contents.release(ERROR_CHECKS))
    return new Map([...written, ...changed])
  }

  function follow({ author, files }: EntrySummary): void {
    diagnostics.changedOnDisk(files)
    if (files.length > 0) newErrors.projectChanged()
    // Whether a card says Applied or Reverted is read from the timeline.
    if (author === 'rewind') for (const conversation of store.conversations()) state.announceOutdated(conversation)
    const paths = new Set(files.map(({ path }) => path))
    for (const conversation of new Set(store.openReviews().map((review) => review.conversation))) {
      state
        .refreshAll(conversation, paths)
        .catch((error: unknown) => report('fit waiting edits to a changed file', error))
    }
  }

  for (const review of store.appliedUnnoticed()) state.save(review)
  const stopFollowing = workspace.onEntry(follow)

  const commands: Reviews['commands'] = {
    async 'review.list'({ conversation }) {
      await drafting.recovered
      await state.refreshAll(conversation)
      const all = store
        .reviewsOf(conversation)
        .filter((review) => review.conversation === conversation && review.kind !== 'sub-draft')
      const rejected = all
        .filter(({ kind, status }) => kind === 'draft' && status === 'rejected')
        .slice(-MOST_REJECTED_DRAFTS)
      const listed = all.filter((review) => review.status === 'open' || rejected.includes(review))
      return {
        proposals: state.cardsOf(conversation),
        reviews: listed.map((review) => summaryOfReview(review, store.files(review))),
      }
    },
    'review.open'({ id }) {
      const review = store.review(id)
      const files = store.files(review)
      return { review: summaryOfReview(review, files), files: listedFiles(files).map(rowOf).sort(byPath) }
    },
    'review.diff': (name) => reviewedDiffOf(state, name, scanForSecrets),
    'review.diffSinceLook': (name) => diffSinceLookOf(state, name),
    'review.diagnostics': (name) => problemsOf(state, name, problemSources),
    'review.untouchedErrors': ({ id }) => untouchedErrorsOf(state, id, problemSources),
    'review.choose': (request) => chooseIn(state, request),
    'review.tick': (request) => tick(state, request),
    'review.addComment': (request) => addComment(state, request),
    'review.editComment': (request) => editComment(state, request),
    'review.setReason': ({ id, reason }) => state.withOpen(id, (review) => void state.save({ ...review, reason })),
    'review.decide': (decision) =>
      (store.review(decision.id).kind === 'card' ? decisions : drafting.drafts).decide(decision),
    'review.reopen': ({ id }) => decisions.reopen(id),
    'review.proposalDiff': ({ id, path }) => cardDiffOf(state, id, path, scanForSecrets),
    'review.revert': ({ id }) => revert(state, workspace, id),
  }

  return {
    commands,
    drafting,
    forConversation: (conversation, mode) =>
      createConversationReview(conversation, mode, { state, proposals, decisions, newErrors, hooks, settings }),
    cardsOf: (conversation) => state.cardsOf(conversation),
    outcomeOfCall(conversation, callId) {
      const card = store.cards('conversation', conversation).findLast((each) => each.callId === callId)
      const review = card && store.review(card.review)
      if (review?.kind === 'draft') return { kind: 'staged', changes: card?.changes ?? [], altered: false, report: '' }
      return review && outcomeOf(review, store.files(review))
    },
    waitingCount: (conversation) =>
      store.openReviews(conversation).filter((review) => review.kind !== 'sub-draft' && store.files(review).length > 0)
        .length,
    onChange: state.changes.add,
    async reassign(callIds, from, to) {
      newErrors.drop(from)
      await moveCards(state, { callIds, from, to })
    },
    putDraftBack: (request) => putDraftBack(state, drafting.drafts, drafting.checkpoints, request),
    async forget(conversation) {
      for (const { id, kind } of store.openReviews(conversation)) {
        if (kind === 'card') continue
        await drafting.checks.stop(id)
        await drafting.opened.end(id)
      }
      await state.inOrder(conversation, () => {
        newErrors.drop(conversation)
        const reviews = store.reviewsOf(conversation)
        store.removeCardsOf(conversation)
        for (const review of reviews) if (store.cards('review', review.id).length === 0) state.remove(review)
      })
    },
    async close() {
      stopFollowing()
      await drafting.close().finally(() => state.close())
      newErrors.close()
      await differ.close()
    },
  }
}
