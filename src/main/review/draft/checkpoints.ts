// Going back to a message puts the draft back as it was when that message was sent.
import type { Database } from '../../store/store'
import { contentsOf, proposedStates } from '../file-list'
import type { FileUnderReview } from '../file/file-under-review'
import { signatureOf } from '../../history/file-state'
import { newDraftId } from '../proposals'
import type { Review } from '../records'
import type { ReviewState } from '../review-state'

export class Checkpoints {
  constructor(
    private readonly db: Database,
    private readonly state: ReviewState,
  ) {
    db.exec(`CREATE TABLE IF NOT EXISTS draft_checkpoints (
      message TEXT PRIMARY KEY, draft TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE, files TEXT NOT NULL)`)
  }

  save(conversation: string, message: string): void {
    const draft = this.state.draftOf(conversation)
    const files = draft ? this.state.store.files(draft) : []
    if (!draft || files.length === 0) return
    this.db.run('INSERT OR REPLACE INTO draft_checkpoints VALUES (?, ?, ?)', [message, draft.id, JSON.stringify(files)])
  }

  /** The files that the draft is to have again. They keep their numbers only in the draft that they come from. */
  filesAt(message: string, draft: Review | undefined): FileUnderReview[] {
    const sql = 'SELECT draft, files FROM draft_checkpoints WHERE message = ?'
    const row = this.db.get<{ draft: string; files: string }>(sql, [message])
    const files = JSON.parse(row?.files ?? '[]') as FileUnderReview[]
    return row?.draft === draft?.id
      ? files
      : files.map((file, index) => ({ ...file, id: (draft?.nextFile ?? 1) + index }))
  }

  changedSince(conversation: string, message: string): number {
    const draft = this.state.draftOf(conversation)
    const [then, now] = [
      proposedStates(this.filesAt(message, draft)),
      proposedStates(draft ? this.state.store.files(draft) : []),
    ]
    const signatureIn = (states: typeof then, path: string): string =>
      states.has(path) ? signatureOf(states.get(path) ?? null) : ''
    return [...new Set([...then.keys(), ...now.keys()])].filter(
      (path) => signatureIn(then, path) !== signatureIn(now, path),
    ).length
  }
}

/**
 * Keeps the draft as it stands under another id: open in the abandoned branch `to` or, without one, as a rejected
 * draft that can be brought back. The cards of the calls go with it. It runs in the conversation's order.
 */
export async function setDraftAside(state: ReviewState, draft: Review, callIds: string[], to?: string): Promise<void> {
  const { store } = state
  const calls = new Set(callIds)
  const files = store.files(draft)
  const cards = store.cards('review', draft.id).filter(({ callId }) => calls.has(callId))
  const conversation = to ?? draft.conversation
  const copy: Review = {
    ...draft,
    id: newDraftId(),
    conversation,
    cause: { ...draft.cause, conversation },
    saves: 0,
    status: to ? 'open' : 'rejected',
  }
  await state.hold(copy, contentsOf(files, cards))
  state.save(copy, { files, cards: cards.map((card) => ({ ...card, conversation, review: copy.id })) })
}
