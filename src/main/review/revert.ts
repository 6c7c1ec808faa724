import { randomUUID } from 'node:crypto'
import { UserError } from '../support/errors'
import type { Workspace } from '../workspace/types'
import { keptChanges } from './file-list'
import { filesOfChanges, isWritten, normalised, type FileUnderReview } from './file/file-under-review'
import { holderOf } from './file/texts'
import type { Card, Review } from './records'
import type { ReviewState } from './review-state'
import { summariesOfCards } from './summaries'

/** From what a call left to what it found, at the paths where the file was in fact written. */
function reversalsOf(card: Card, decided: FileUnderReview[]): FileUnderReview[] {
  const byId = new Map(decided.map((file) => [file.id, file]))
  return filesOfChanges(card.changes, 1, card.encoding).flatMap((own, index) => {
    const file = byId.get(card.files[index] ?? 0)
    if (!file || !isWritten(file) || (own.proposed.state && !file.kept.state)) return []
    const isMoveWritten = own.base.path !== own.proposed.path && file.kept.path === file.proposed.path
    const earlier = own.proposed.state
      ? { path: isMoveWritten ? own.base.path : file.kept.path, state: own.base.state }
      : file.base
    const base = { path: file.kept.path, state: own.proposed.state }
    return [normalised({ ...own, base, proposed: earlier, kept: earlier })]
  })
}

/** Undoing the entry would take back the whole draft. */
async function revertPart(state: ReviewState, workspace: Workspace, card: Card, review: Review): Promise<void> {
  try {
    const files = await state.fitted(review, reversalsOf(card, state.store.files(review)))
    const conflict = files.find((file) => file.conflict)?.conflict
    if (conflict) throw new UserError(`This cannot be reverted, so nothing was written. ${conflict}`)
    const revertTag = randomUUID()
    state.store.saveCard({ ...card, revertTag })
    await workspace.apply(keptChanges(files), { author: 'rewind', label: `Revert ${card.label}`, tag: revertTag })
  } finally {
    workspace.contents.release(holderOf(review.id))
  }
}

/** Takes back what a card wrote, and keeps all later work. On a conflict it writes nothing. */
export function revert(state: ReviewState, workspace: Workspace, id: string): Promise<void> {
  const { store } = state
  return state.inOrder(store.card(id).conversation, async () => {
    const card = store.card(id)
    const review = store.review(card.review)
    const [{ canRevert, entry } = {}] = summariesOfCards([card], [review], workspace.timeline)
    if (!canRevert || entry === undefined) throw new UserError('This card has written nothing that could be reverted.')
    if (review.kind === 'card')
      await workspace.restore(
        { kind: 'undo', entries: [entry] },
        { label: `Revert ${card.label}`, isWholeOrNothing: true },
      )
    else await revertPart(state, workspace, card, review)
    state.announceCards(review, [store.card(id)])
  })
}
