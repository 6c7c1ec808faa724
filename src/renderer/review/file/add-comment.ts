import type { NewComment } from '../../../shared/review'
import { call } from '../../core'
import { changeView, viewOf } from '../state/view'

export function closeComment(review: string, commentId: string): void {
  if (viewOf(review).openComment?.comment.id === commentId) changeView(review, { openComment: undefined })
}

/** Opens an empty comment's field, and has the core carry it from then on. `version` is the one that was drawn. */
export async function addComment(
  id: string,
  file: number,
  version: string,
  { cellId, side, line }: Omit<NewComment, 'id' | 'text'>,
): Promise<void> {
  const comment = { id: crypto.randomUUID(), cellId, side, line, text: '' }
  changeView(id, { openComment: { file, comment: { ...comment, quote: '' } } })
  try {
    await call('review.addComment', { id, file, version, comment })
  } catch (error) {
    closeComment(id, comment.id)
    throw error
  }
}
