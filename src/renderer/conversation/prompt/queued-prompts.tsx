import { Pencil, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ConversationSummary } from '../../../shared/conversation'
import { call } from '../../core'
import { Badge, IconButton, showError } from '../../ui'
import { addToPrompt } from '../prompt-inbox'
import styles from './prompt-box.module.css'

/** What was sent while the agent works, and has not reached it yet. */
export function QueuedPrompts({ summary }: { summary: ConversationSummary }): ReactNode {
  if (summary.queued.length === 0) return null
  const unqueue = (queued: string): Promise<unknown> => call('conversation.unqueue', { id: summary.id, queued })
  return (
    <ul className={styles.queue} aria-label="Queued">
      {summary.queued.map(({ id, text }) => (
        <li key={id}>
          <Badge>Queued</Badge>
          <span className={`${styles.queuedText} truncate`}>{text || 'An image'}</span>
          <IconButton
            icon={Pencil}
            label="Take back to edit"
            onClick={() => void unqueue(id).then(() => addToPrompt(text), showError)}
          />
          <IconButton icon={X} label="Remove from the queue" onClick={() => void unqueue(id).catch(showError)} />
        </li>
      ))}
    </ul>
  )
}
