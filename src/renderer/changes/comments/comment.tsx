import type { ReactNode } from 'react'
import { CommentBox } from '../../review/file/comment-box'
import type { ChangesView } from '../view'
import type { FileComment } from './placing'

interface CommentProps {
  view: ChangesView
  comment: FileComment
  isApart?: boolean
}

export function Comment({ view: { comments, refocus }, comment, isApart }: CommentProps): ReactNode {
  const { id } = comment
  return (
    <CommentBox
      {...{ comment, isApart, refocus }}
      isOpen={comments.open?.id === id}
      placeholder="The agent gets this when you send your comments"
      onOpen={() => comments.edit(id)}
      onType={(text) => comments.type(id, text)}
      onClose={() => comments.close(id)}
      onRemove={() => comments.remove([id])}
    />
  )
}
