import type { ReactNode } from 'react'
import type { LineComment } from '../../../shared/review'
import { call } from '../../core'
import { inOrder } from '../state/commands'
import { useTypedText } from '../state/use-typed-text'
import { changeView, viewOf } from '../state/view'
import type { Review } from '../use-review'
import { closeComment } from './add-comment'
import { CommentBox } from './comment-box'

interface CommentProps {
  review: Review
  file: number
  comment: LineComment
  /** It is not drawn under its line, so it quotes it. */
  isApart?: boolean
}

/** Its text goes to the core as it is typed, so there is nothing to save and no way to lose it. */
export function Comment({ review, file, comment, isApart }: CommentProps): ReactNode {
  const { id } = review
  const save = (text: string | null): Promise<void> =>
    call('review.editComment', { id, file, comment: comment.id, text })
  const [text, type] = useTypedText(id, comment.text, save)
  const isOpen = review.openComment?.comment.id === comment.id
  const remove = (): void => void inOrder(id, () => save(null))

  function close(): void {
    if (viewOf(id).openComment?.comment.id !== comment.id) return
    closeComment(id, comment.id)
    if (text.trim() === '') remove()
  }

  return (
    <CommentBox
      {...{ isApart, isOpen }}
      comment={{ ...comment, text }}
      placeholder="The agent gets this with your decision"
      onOpen={() => changeView(id, { openComment: { file, comment } })}
      onType={type}
      onClose={close}
      onRemove={remove}
      refocus={review.refocus}
    />
  )
}
