import { MessageSquare, Trash2 } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import type { LineComment } from '../../../shared/review'
import { Badge, IconButton, TextArea, useLeaving } from '../../ui'
import { isPress } from '../keys'
import { LONGEST_TEXT } from '../state/use-typed-text'
import styles from './file.module.css'

interface CommentBoxProps {
  comment: LineComment
  /** It is not drawn under its line, so it quotes it. */
  isApart?: boolean
  isOpen: boolean
  placeholder: string
  onOpen: () => void
  onType: (text: string) => void
  /** May be called when it is closed already. */
  onClose: () => void
  onRemove: () => void
  /** Takes the focus from a control that is about to go. */
  refocus: () => void
}

/** A comment on a line, as text or as the field that it is typed in. */
export function CommentBox(props: CommentBoxProps): ReactNode {
  const { comment, isApart, isOpen, placeholder, onOpen, onType, onClose, onRemove, refocus } = props
  const { text } = comment
  const name = `${comment.side === 'old' ? 'old line' : 'line'} ${comment.line}`

  // Scrolled out of the drawn lines, the field goes without a blur.
  useLeaving(onClose)

  function onKeyDown(event: KeyboardEvent): void {
    if (!['Enter', 'Escape', '$mod+Enter'].some((keys) => isPress(event, keys))) return
    event.preventDefault()
    onClose()
    refocus()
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
            placeholder={placeholder}
            rows={1}
            maxLength={LONGEST_TEXT}
            value={text}
            autoFocus
            onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
            onChange={({ target }) => onType(target.value)}
            onKeyDown={onKeyDown}
            // Switching to another window blurs the field too.
            onBlur={() => document.hasFocus() && onClose()}
          />
        ) : (
          <button type="button" className={styles.commentText} title="Edit this comment" onClick={onOpen}>
            {text}
          </button>
        )}
      </div>
      {!isOpen && (
        <IconButton
          icon={Trash2}
          label={`Delete the comment on ${name}`}
          onClick={() => {
            refocus()
            onRemove()
          }}
        />
      )}
    </div>
  )
}
