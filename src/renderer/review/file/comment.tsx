import { MessageSquare, Trash2 } from 'lucide-react'
import { useEffect, useEffectEvent, type KeyboardEvent, type ReactNode } from 'react'
import type { LineComment } from '../../../shared/review'
import { call } from '../../core'
import { Badge, IconButton, TextArea } from '../../ui'
import { isPress } from '../keys'
import { inOrder } from '../state/commands'
import { LONGEST_TEXT, useTypedText } from '../state/use-typed-text'
import { changeView, viewOf } from '../state/view'
import type { Review } from '../use-review'
import { closeComment } from './add-comment'
import styles from './file.module.css'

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
  const name = `${comment.side === 'old' ? 'old line' : 'line'} ${comment.line}`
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

  // Scrolled out of the drawn lines, the field goes without a blur.
  const onUnmount = useEffectEvent(close)
  useEffect(() => () => onUnmount(), [])

  function onKeyDown(event: KeyboardEvent): void {
    if (!['Enter', 'Escape', '$mod+Enter'].some((keys) => isPress(event, keys))) return
    event.preventDefault()
    close()
    review.refocus()
  }

  // An empty one is being typed in another window, or was left by one that closed.
  if (!isOpen && text.trim() === '') return null
  return (
    <div className={styles.comment}>
      <MessageSquare />
      <div className={styles.commentBody}>
        {isApart && (
          <div className={styles.quote}>
            {comment.isOutdated && <Badge>Outdated</Badge>}
            <span>On {name}</span>
            <code className="truncate">{comment.quote.trim()}</code>
          </div>
        )}
        {isOpen ? (
          <TextArea
            label={`Comment on ${name}`}
            placeholder="The agent gets this with your decision"
            rows={1}
            maxLength={LONGEST_TEXT}
            value={text}
            autoFocus
            onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
            onChange={({ target }) => type(target.value)}
            onKeyDown={onKeyDown}
            // Switching to another window blurs the field too.
            onBlur={() => document.hasFocus() && close()}
          />
        ) : (
          <button
            type="button"
            className={styles.commentText}
            title="Edit this comment"
            onClick={() => changeView(id, { openComment: { file, comment } })}
          >
            {text}
          </button>
        )}
      </div>
      {!isOpen && (
        <IconButton
          icon={Trash2}
          label={`Delete the comment on ${name}`}
          onClick={() => {
            review.refocus()
            remove()
          }}
        />
      )}
    </div>
  )
}
