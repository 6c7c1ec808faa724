import { MessageSquare, Trash2 } from 'lucide-react'
import { useEffect, useEffectEvent, type KeyboardEvent, type ReactNode } from 'react'
import { IconButton, TextArea } from '../../ui'
import type { DraftComment } from '../draft'
import { isPress } from '../keys'
import type { Review } from '../use-review'
import styles from './file.module.css'

/** Its text is in the draft from the first keystroke, so there is nothing to save and no way to lose it. */
export function Comment({ comment, review }: { comment: DraftComment; review: Review }): ReactNode {
  const { id, line, side, text } = comment
  const name = `${side === 'old' ? 'old line' : 'line'} ${line}`
  const remove = (): void =>
    review.update(({ comments }) => ({ comments: comments.filter((other) => other.id !== id) }))

  function write(typed: string): void {
    review.update(({ comments }) => ({
      comments: comments.map((other) => (other.id === id ? { ...other, text: typed } : other)),
    }))
  }

  function close(): void {
    // Switching to another window blurs the field too.
    if (!document.hasFocus()) return
    review.setOpenComment(undefined)
    if (text.trim() === '') remove()
  }

  // Scrolled out of the drawn lines, the field goes without a blur.
  const onUnmount = useEffectEvent(() => review.openComment === id && review.setOpenComment(undefined))
  useEffect(() => () => void onUnmount(), [])

  function onKeyDown(event: KeyboardEvent): void {
    if (!['Enter', 'Escape', '$mod+Enter'].some((keys) => isPress(event, keys))) return
    event.preventDefault()
    review.refocus()
  }

  return (
    <div className={styles.comment}>
      <MessageSquare />
      {review.openComment === id ? (
        <TextArea
          className={styles.commentBody}
          label={`Comment on ${name}`}
          placeholder="The agent gets this with your decision"
          rows={1}
          value={text}
          autoFocus
          onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
          onChange={({ target }) => write(target.value)}
          onKeyDown={onKeyDown}
          onBlur={close}
        />
      ) : (
        <>
          <button
            type="button"
            className={styles.commentText}
            title="Edit this comment"
            onClick={() => review.setOpenComment(id)}
          >
            {text || 'An empty comment'}
          </button>
          <IconButton
            icon={Trash2}
            label={`Delete the comment on ${name}`}
            onClick={() => {
              review.refocus()
              remove()
            }}
          />
        </>
      )}
    </div>
  )
}
