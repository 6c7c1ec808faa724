import { memo, type ReactNode } from 'react'
import type { Item } from '../../../shared/conversation'
import { ErrorBoundary } from '../../app/error-boundary'
import { CommandCard } from '../../commands/command-card'
import { McpCallCard } from '../../mcp/call-card'
import { CallProposal } from '../../review/call-proposal'
import { PlanCard } from '../../steering/plan-card'
import { TodoList } from '../../steering/todo-list'
import { NoticeRow } from '../../timeline/notice-row'
import { Callout, messageOf } from '../../ui'
import { Markdown } from '../markdown/markdown'
import { BranchMark, CompactionMark, StatusMark } from './marks'
import styles from './rows.module.css'
import { Thinking } from './thinking'
import { ToolLine } from './tool-line'
import { UserMessage } from './user-message'

interface ItemProps {
  conversation: string
  item: Item
  /** Nothing but notices came after it, and the agent is not at work. */
  endsIdleTurn: boolean
}

function Content({ conversation, item, endsIdleTurn }: ItemProps): ReactNode {
  switch (item.kind) {
    case 'user':
      return <UserMessage conversation={conversation} item={item} />
    case 'reply':
      return <Markdown className={styles.reply} text={item.text} />
    case 'thinking':
      return <Thinking id={item.id} text={item.text} />
    case 'tool':
      if (item.plan) return <PlanCard item={item} plan={item.plan} />
      if (item.summary.mcp) return <McpCallCard item={item} {...item.summary.mcp} />
      return item.name === 'Bash' ? (
        <CommandCard conversation={conversation} item={item} />
      ) : (
        <CallProposal conversation={conversation} callId={item.id} fallback={<ToolLine item={item} />} />
      )
    case 'plan':
      return <TodoList steps={item.steps} />
    case 'notice':
      return <NoticeRow item={item} />
    case 'compaction':
      return <CompactionMark id={item.id} summary={item.summary} />
    case 'status':
      return <StatusMark conversation={conversation} item={item} isLatest={endsIdleTurn} />
    case 'branch':
      return <BranchMark abandoned={item.abandoned} />
  }
}

export const ItemRow = memo(function ItemRow({
  depth,
  onFocus,
  ...props
}: ItemProps & { depth: number; onFocus: (id: string) => void }): ReactNode {
  const { id, kind } = props.item
  return (
    <div className={styles.row} data-item={kind} data-nested={depth > 0 || undefined} onFocus={() => onFocus(id)}>
      <ErrorBoundary fallback={(error) => <Callout tone="error">This could not be shown: {messageOf(error)}</Callout>}>
        <Content {...props} />
      </ErrorBoundary>
    </div>
  )
})
