// Some files of a draft are applied as a review of their own, so that the draft goes on under its id.
import { randomUUID } from 'node:crypto'
import { someFiles } from '../file-list'
import type { FileUnderReview } from '../file/file-under-review'
import type { Card, Review } from '../records'
import type { ReviewState } from '../review-state'

/** Until its entry is on the timeline, the part counts as not written. `cards` are those that it settles whole. */
export function beginPart(
  { store }: ReviewState,
  draft: Review,
  files: FileUnderReview[],
): { part: Review; cards: Card[] } {
  const part: Review = { ...draft, applyingPart: undefined, id: randomUUID(), status: 'failed', saves: 0 }
  const applied = new Set(files)
  const staying = new Set(store.files(draft).flatMap((file) => (applied.has(file) ? [] : [file.id])))
  const cards = store.cards('review', draft.id).filter((card) => !card.files.some((id) => staying.has(id)))
  return store.transaction(() => {
    if (draft.applyingPart !== undefined) store.remove(draft.applyingPart)
    store.save({ ...draft, applyingPart: part.id })
    return { part: store.save(part, { files }), cards }
  })
}

/** Takes a part that was written out of its draft, and forgets one that was not. It also mends what a crash left. */
export async function endPart(state: ReviewState, id: string): Promise<void> {
  const { store } = state
  const { applyingPart, ...draft } = store.review(id)
  const part = applyingPart === undefined ? undefined : store.find(applyingPart)
  if (part?.status !== 'applied') {
    if (part) state.remove(part)
    store.save(draft)
    return
  }
  const applied = new Set(store.files(part).map((file) => file.id))
  const rest = someFiles(store.files(draft), (file) => !applied.has(file.id))
  const staying = new Set(rest.flatMap((file) => (applied.has(file.id) ? [] : [file.id])))
  const cards = store.cards('review', id).filter((card) => !card.files.some((file) => staying.has(file)))
  state.save(part, { cards: cards.map((card) => ({ ...card, review: part.id })) })
  await state.revise({ ...draft, reason: '' }, await state.fitted(draft, rest))
}
