import { Pencil, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ConversationSummary, Prompt } from '../../../shared/conversation'
import { runAction } from '../../actions'
import { call } from '../../core'
import { Badge, IconButton, showError } from '../../ui'
import { appendToUnsent } from './unsent-prompt'
import styles from './prompt-box.module.css'

/** What was sent while the agent works, and has not reached it yet. */
export function QueuedPrompts({ summary }: { summary: ConversationSummary }): ReactNode {
  if (summary.queued.length === 0) return null
  const unqueue = (queued: string): Promise<Prompt | null> => call('conversation.unqueue', { id: summary.id, queued })

  async function takeBack(queued: string): Promise<void> {
    const prompt = await unqueue(queued)
    if (!prompt) throw new Error('That message has already reached the agent.')
    appendToUnsent(summary.id, prompt)
    runAction('prompt.focus')
  }

  return (
    <ul className={styles.queue} aria-label="Queued">
      {summary.queued.map(({ id, text }) => (
        <li key={id}>
          <Badge>Queued</Badge>
          <span className={`${styles.queuedText} truncate`}>{text || 'An image'}</span>
          <IconButton icon={Pencil} label="Take back to edit" onClick={() => void takeBack(id).catch(showError)} />
          <IconButton icon={X} label="Remove from the queue" onClick={() => void unqueue(id).catch(showError)} />
        </li>
      ))}
    </ul>
  )
}
