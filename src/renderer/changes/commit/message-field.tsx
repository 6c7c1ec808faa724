import { Sparkles } from 'lucide-react'
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react'
import { LONGEST_MESSAGE, type CommitContent } from '../../../shared/git'
import { useConversations } from '../../conversation/conversations'
import { call } from '../../core'
import { isPress } from '../../review/keys'
import { Button, showToast, TextArea, Tooltip, useAttempt } from '../../ui'
import styles from '../changes.module.css'
import { useMessage } from './committing'

export const COMMIT_KEYS = '$mod+Enter'

interface MessageFieldProps {
  /** Undefined while nothing is chosen. */
  content: CommitContent | undefined
  autoFocus?: boolean
  onCommit: () => void
  onLeave?: () => void
}

/** The commit's message, and the button that has the model write it. */
export function MessageField({ content, autoFocus, onCommit, onLeave }: MessageFieldProps): ReactNode {
  const [message, setMessage] = useMessage()
  const field = useRef<HTMLTextAreaElement>(null)
  const { busy, error, attempt, clearError } = useAttempt()
  // A suggestion that comes after the commit, or after other files were chosen, describes something else.
  const subject = JSON.stringify(content)
  const latestSubject = useRef(subject)
  useEffect(() => void (latestSubject.current = subject), [subject])

  async function suggest(of: CommitContent): Promise<void> {
    const conversation = useConversations.getState().current ?? undefined
    const suggested = await call('git.suggestMessage', { content: of, conversation })
    if (!field.current) return
    if (latestSubject.current !== subject) throw new Error('The chosen changes are no longer the same. Ask again.')
    const own = field.current.value
    setMessage(suggested)
    field.current.focus()
    if (own.trim() !== '') showToast('Replaced the message', { label: 'Undo', run: () => setMessage(own) })
  }

  function onKeyDown(event: KeyboardEvent): void {
    const act = isPress(event, COMMIT_KEYS) ? onCommit : isPress(event, 'Escape') && onLeave
    if (!act) return
    event.preventDefault()
    if (!event.repeat) act()
  }

  return (
    <div className={styles.message}>
      <TextArea
        {...{ autoFocus, error, onKeyDown }}
        ref={field}
        label="Commit message"
        placeholder="Commit message"
        rows={1}
        maxLength={LONGEST_MESSAGE}
        value={message}
        onChange={({ target }) => {
          clearError()
          setMessage(target.value)
        }}
      />
      <Tooltip content="Have the model write a message from the chosen changes">
        <Button
          icon={Sparkles}
          busy={busy}
          disabled={!content}
          onClick={() => content && attempt(() => suggest(content))}
        >
          Suggest
        </Button>
      </Tooltip>
    </div>
  )
}
