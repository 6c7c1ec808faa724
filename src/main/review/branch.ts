// Going back to a message: the cards after it go with the abandoned branch.
import { randomUUID } from 'node:crypto'
import type { Workspace } from '../workspace/types'
import { contentsOf } from './file-list'
import { withBase } from './file/carry'
import { filesOfChanges, type FileUnderReview } from './file/file-under-review'
import { holderOf, type ReviewTexts } from './file/texts'
import { layOver } from './fit'
import type { Card, Review } from './records'
import type { ReviewState } from './review-state'

/** The files without one card's change. What flowed in from the project since then stays, where it can. */
async function withoutCard(
  files: FileUnderReview[],
  card: Card,
  firstId: number,
  texts: ReviewTexts,
): Promise<FileUnderReview[]> {
  const present = new Map(files.flatMap(({ proposed }) => (proposed.state ? [[proposed.path, proposed.state]] : [])))
  const reversals: FileUnderReview[] = []
  for (const own of filesOfChanges(card.changes, firstId, card.encoding)) {
    const reversal = { ...own, base: own.proposed, proposed: own.base, kept: own.base }
    const state = present.get(reversal.base.path)
    const merged = state ? await withBase(reversal, state, texts) : reversal
    reversals.push({ ...merged, base: { ...merged.base, state: state ?? merged.base.state }, conflict: undefined })
  }
  return (await layOver(files, reversals, texts)).files
}

/** The branch gets the batch as it stands, and the conversation gets it as it was before the abandoned calls. */
async function splitBatch(
  state: ReviewState,
  contents: Workspace['contents'],
  batch: Review,
  abandoned: Card[],
  to: string,
): Promise<void> {
  const { store } = state
  const whole = store.files(batch)
  let [files, nextFile] = [whole, batch.nextFile]
  for (const card of abandoned.toReversed()) {
    files = await withoutCard(files, card, nextFile, state.textsOf(batch))
    nextFile += card.files.length
  }
  const copy = { ...batch, id: randomUUID(), conversation: to, cause: { ...batch.cause, conversation: to }, saves: 0 }
  await contents.hold(holderOf(copy.id), contentsOf(whole, abandoned))
  // A crash between the two leaves the edits in both batches, and loses none.
  state.save(copy, { files: whole, cards: abandoned.map((card) => ({ ...card, conversation: to, review: copy.id })) })
  await state.revise({ ...batch, nextFile }, await state.fitted(batch, files))
}

export function moveCards(
  state: ReviewState,
  contents: Workspace['contents'],
  { callIds, from, to }: { callIds: string[]; from: string; to: string },
): Promise<void> {
  const { store } = state
  const calls = new Set(callIds)
  return state.inOrder(from, async () => {
    for (const review of store.reviewsOf(from)) {
      const cards = store.cards('review', review.id)
      const abandoned = cards.filter(({ callId, conversation }) => conversation === from && calls.has(callId))
      if (abandoned.length === 0) continue
      const moved = abandoned.map((card) => ({ ...card, conversation: to }))
      if (abandoned.length === cards.length) {
        state.save({ ...review, conversation: to, cause: { ...review.cause, conversation: to } }, { cards: moved })
      } else if (review.status === 'open') await splitBatch(state, contents, review, abandoned, to)
      else state.save(review, { cards: moved })
    }
    state.announceOutdated(from)
  })
}
