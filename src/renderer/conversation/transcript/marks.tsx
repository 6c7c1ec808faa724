import { FoldVertical, GitBranch } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Item } from '../../../shared/conversation'
import { runAction } from '../../actions'
import { call } from '../../core'
import { SetupButton } from '../../guests/guest-notice'
import { lacksKey, useProvider } from '../../providers/provider-store'
import { Button, Callout, showError } from '../../ui'
import { selectConversation, useConversations } from '../conversations'
import { Markdown } from '../markdown/markdown'
import styles from './rows.module.css'
import { useToggle } from './toggled'

export function CompactionMark({ id, summary }: { id: string; summary: string }): ReactNode {
  const [isOpen, toggle] = useToggle(id)
  return (
    <>
      <div className={styles.rule}>
        <FoldVertical />
        Compacted. The agent goes on from a summary.
        <Button variant="ghost" size="sm" aria-expanded={isOpen} data-disclosure onClick={toggle}>
          {isOpen ? 'Hide the summary' : 'Show the summary'}
        </Button>
      </div>
      {isOpen && <Markdown className={styles.thoughts} text={summary} />}
    </>
  )
}

export function BranchMark({ abandoned }: { abandoned: string }): ReactNode {
  const exists = useConversations(({ summaries }) => summaries?.has(abandoned))
  return (
    <div className={styles.rule}>
      <GitBranch />
      You went back to here.
      {exists && (
        <Button variant="ghost" size="sm" onClick={() => selectConversation(abandoned)}>
          Open the earlier branch
        </Button>
      )}
    </div>
  )
}

interface StatusProps {
  conversation: string
  item: Item & { kind: 'status' }
  /** Only the latest failure can be taken up again. */
  isLatest: boolean
}

export function StatusMark({ conversation, item, isLatest }: StatusProps): ReactNode {
  const provider = useProvider(useConversations(({ summaries }) => summaries?.get(conversation)?.provider))
  const isError = item.tone === 'error'
  const actions = isLatest && (
    <>
      {item.cause === 'key' && provider && !lacksKey(provider) && (
        <Button size="sm" onClick={() => runAction('key.open')}>
          {provider.key.source ? 'Change the key' : 'Add a key'}
        </Button>
      )}
      {(item.cause === 'install' || item.cause === 'sign-in') && (
        <SetupButton conversation={conversation} step={item.cause} />
      )}
      {item.canRetry && (
        <Button size="sm" onClick={() => void call('conversation.retry', { id: conversation }).catch(showError)}>
          {isError ? 'Retry' : 'Continue'}
        </Button>
      )}
    </>
  )
  if (!isError) {
    return (
      <div className={styles.rule}>
        <span>{item.text}</span>
        {actions}
      </div>
    )
  }
  return (
    <Callout tone="error" action={actions}>
      {item.text}
    </Callout>
  )
}
