import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { createDiagnostics } from '../../../src/main/diagnostics/diagnostics'
import { bytesByHash, contentOf, stateOf, type FileContent } from '../../../src/main/history/file-content'
import type { Change } from '../../../src/main/history/file-state'
import { createWriteHooks } from '../../../src/main/permissions/write-hooks'
import { createReviews } from '../../../src/main/review/reviews'
import type { Proposal } from '../../../src/main/review/types'
import type { WorkFolder } from '../../../src/main/review/work-folder'
import type { ProposalSummary } from '../../../src/shared/review'
import type { ReviewMode, Settings } from '../../../src/shared/settings-schema'
import { failOnReport, scratch } from '../../support/fixtures'
import { driveReview, type Marks } from '../../support/review-driver'
import { writeFiles, type Files } from '../../support/scratch'
import { reopenWorkspace } from '../../support/workspace'

export { numbered } from '../../support/numbered'

export const CONVERSATION = 'conversation'

/** What a file becomes: a content, null to delete it, a function of its text, or the path that it is moved from. */
type Edit = string | Buffer | null | ((text: string) => string) | { from: string }
type SeenCard = { review: string; revision?: number }

export const openReviews = (files: Files, settings: Partial<Settings> = {}) => reopenReviews(scratch(files), settings)

/** Reviews on a real workspace, with stand-ins for the tools and the window. */
export async function reopenReviews(place: { root: string; home: string }, overrides: Partial<Settings> = {}) {
  const opened = await reopenWorkspace(place, { settings: overrides })
  const bench = reviewsOn(opened)
  return { ...bench, close: () => bench.close().then(opened.close) }
}

/** Closing it leaves the workspace open. */
export function reviewsOn(opened: Awaited<ReturnType<typeof reopenWorkspace>>) {
  const { root, workspace, settings } = opened
  const diagnostics = createDiagnostics({ root, settings, report: failOnReport })
  const hooks = createWriteHooks({ workspace, settings })
  const reviews = createReviews({ ...opened, diagnostics, hooks, report: failOnReport })
  async function close() {
    await reviews.close()
    await diagnostics.close()
  }
  onTestFinished(close)

  const agent = reviews.forConversation(CONVERSATION, () => settings.values.mode)
  const bytes = (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path)) : null)
  const cards = () => reviews.cardsOf(CONVERSATION)
  const of = ({ review }: SeenCard) => driveReview(reviews, review)
  const list = async () => reviews.commands['review.list']({ conversation: CONVERSATION })

  /** A card as the window shows it now. */
  async function current({ id }: { id: string }) {
    const card = cards().find((each) => each.id === id)!
    const { revision, rebased } = await of(card).summary()
    return { ...card, revision, rebased, conflict: (await of(card).rows()).find(({ conflict }) => conflict)?.conflict }
  }

  const { drafting } = reviews
  /** A turn of its own, in the draft if that is the mode. */
  async function inTurn<Result>(work: (folder: WorkFolder) => Promise<Result>) {
    const cause = { author: 'agent', label: 'Draft', conversation: CONVERSATION } as const
    const folder =
      settings.values.mode === 'draft'
        ? await drafting.turns.inDraft(CONVERSATION, cause, {})
        : drafting.projectTurns.enter(CONVERSATION, agent, undefined)
    return work(folder).finally(folder.leave)
  }

  async function seen(path: string, folder: WorkFolder): Promise<FileContent | null> {
    const stats = statSync(folder.locate(path), { throwIfNoEntry: false })
    return stats?.isFile() ? contentOf(readFileSync(folder.locate(path)), stats.mode & 0o7777) : null
  }

  async function proposalIn(
    folder: WorkFolder,
    edits: Record<string, Edit>,
    rest: Partial<Proposal> = {},
  ): Promise<Proposal> {
    const changes: Change[] = []
    const contents: (FileContent | null)[] = []
    for (const [path, edit] of Object.entries(edits)) {
      const before = await seen(path, folder)
      if (edit && typeof edit === 'object' && 'from' in edit) {
        const moved = await seen(edit.from, folder)
        changes.push(
          { path: edit.from, before: stateOf(moved), after: null },
          { path, movedFrom: edit.from, before: stateOf(before), after: stateOf(moved) },
        )
        contents.push(moved)
      } else {
        const content = typeof edit === 'function' ? edit(before!.bytes.toString()) : edit
        const after = content === null ? null : await contentOf(Buffer.from(content), before?.mode)
        changes.push({ path, before: stateOf(before), after: stateOf(after) })
        contents.push(before, after)
      }
    }
    const cause = { author: 'agent', label: `Edit ${changes[0].path}`, conversation: CONVERSATION } as const
    return { callId: crypto.randomUUID(), tool: 'Edit', changes, bytes: bytesByHash(...contents), cause, ...rest }
  }

  const proposalOf = (edits: Record<string, Edit>, rest?: Partial<Proposal>) =>
    inTurn((folder) => proposalIn(folder, edits, rest))

  /** Resolves once the card exists. `outcome` is what the tool call gets. */
  async function propose(...input: Parameters<typeof proposalOf>) {
    const [proposal, turn] = [await proposalOf(...input), new AbortController()]
    const outcome = inTurn((folder) => folder.propose(proposal, turn.signal))
    const find = () => cards().find(({ callId }) => callId === proposal.callId)
    await expect.poll(find, { interval: 1 }).toBeDefined()
    if (find()!.status !== 'waiting') await outcome
    return { ...(await current(find()!)), outcome, stop: () => turn.abort() }
  }

  return {
    ...opened,
    ...{ close, reviews, drafting, inTurn, diagnostics, agent, cards, current, proposalOf, propose, bytes, of, list },
    call: (...input: Parameters<typeof proposalOf>) =>
      inTurn(async (folder) => folder.propose(await proposalIn(folder, ...input), new AbortController().signal)),
    text: (path: string) => bytes(path)?.toString() ?? null,
    seen: async (path: string) => (await inTurn((folder) => seen(path, folder)))?.bytes.toString() ?? null,
    statuses: () => cards().map(({ status }) => status),
    setMode: (mode: ReviewMode) => void (settings.values.mode = mode),
    accept: (card: SeenCard, marks?: Marks) => of(card).decide('accept', marks, card.revision),
    reject: (card: SeenCard, marks?: Marks) => of(card).decide('reject', marks, card.revision),
    revert: async ({ id }: { id: string }) => reviews.commands['review.revert']({ id }),
    /** The diffs of a card that takes no decision. */
    written: ({ id, files }: ProposalSummary) =>
      Promise.all(files.map(async ({ path }) => reviews.commands['review.proposalDiff']({ id, path }))),
    draft: async () => driveReview(reviews, (await list()).reviews.findLast(({ kind }) => kind !== 'card')!.id),
    takeNotices() {
      const { texts, markTold } = agent.untoldNotices()
      markTold()
      return texts
    },
    /** Another program writes, and nobody has noticed yet. */
    write: (files: Files) => writeFiles(root, files),
  }
}

export const replacing = (from: string, to: string) => (text: string) => text.replace(from, to)
