import { MessageSquare, Search, SearchX, SquarePen } from 'lucide-react'
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { Virtualizer } from 'virtua'
import type { ConversationSummary } from '../../../shared/conversation'
import { runAction, useAction } from '../../actions'
import { showPane } from '../../app/panes'
import { useHasQuestion } from '../../commands/questions'
import {
  Badge,
  EmptyState,
  ErrorState,
  IconButton,
  LoadingState,
  PaneHeader,
  shortTime,
  Spinner,
  TextField,
  useCommand,
} from '../../ui'
import { loadConversations, selectConversation, useConversations, useSummaries } from '../conversations'
import styles from './conversation-list.module.css'
import { askTo, ConversationMenu } from './conversation-menu'

function Mark({ summary }: { summary: ConversationSummary }): ReactNode {
  const hasQuestion = useHasQuestion(summary.id)
  // A draft cannot be decided before the agent has finished with it.
  const isDrafting = summary.mode === 'draft' && summary.activity.kind !== 'idle' && !hasQuestion
  if (summary.waiting > (isDrafting ? 1 : 0)) return <Badge tone="waiting">{summary.waiting} waiting</Badge>
  if (summary.activity.kind !== 'idle') return <Spinner label="Running" />
  return <time dateTime={summary.updatedAt}>{shortTime(summary.updatedAt)}</time>
}

interface RowProps {
  summary: ConversationSummary
  isCurrent: boolean
  /** The list is one stop for Tab, and the arrow keys move within it. */
  isTabStop: boolean
}

function Row({ summary, isCurrent, isTabStop }: RowProps): ReactNode {
  const tabIndex = isTabStop ? 0 : -1
  return (
    <div className={styles.row}>
      <button
        className={styles.open}
        aria-current={isCurrent}
        tabIndex={tabIndex}
        title={summary.title}
        onClick={(event) => {
          selectConversation(summary.id)
          if (event.detail > 0) runAction('prompt.focus')
        }}
        onDoubleClick={() => askTo('rename', summary)}
        onKeyDown={({ key }) => {
          if (key === 'F2') askTo('rename', summary)
          if (key === 'Delete') askTo('delete', summary)
        }}
      >
        <span className="truncate">{summary.title}</span>
        <span className={styles.mark}>
          <Mark summary={summary} />
        </span>
      </button>
      <ConversationMenu summary={summary} label={`Actions for ${summary.title}`} tabIndex={tabIndex} />
    </div>
  )
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step || event.altKey || event.defaultPrevented) return
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, [aria-current]')]
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus()
  event.preventDefault()
}

export function ConversationList(): ReactNode {
  const { summaries, error, current } = useConversations()
  const all = useSummaries()
  const searchField = useRef<HTMLInputElement>(null)
  const [typed, setTyped] = useState('')
  const query = typed.trim()
  const version = JSON.stringify(all.map(({ id, title, updatedAt, activity }) => [id, title, updatedAt, activity.kind]))
  const found = useCommand('conversation.list', query ? { query } : null, version)
  const foundIds = found.data && new Set(found.data.map(({ id }) => id))
  const shown = foundIds ? all.filter(({ id }) => foundIds.has(id)) : all
  const tabStop = shown.find(({ id }) => id === current) ?? shown[0]

  useAction({
    id: 'conversation.search',
    title: 'Search conversations',
    group: 'Conversation',
    keys: '$mod+Shift+K',
    run() {
      flushSync(() => showPane('conversations'))
      searchField.current?.select()
    },
  })

  function body(): ReactNode {
    if (error) return <ErrorState message={error} onRetry={() => void loadConversations()} />
    if (found.error) return <ErrorState title="The search failed" message={found.error} onRetry={found.reload} />
    if (!summaries) return <LoadingState />
    if (all.length === 0) {
      return (
        <EmptyState icon={MessageSquare} title="No conversations yet">
          What you ask in this project is kept here.
        </EmptyState>
      )
    }
    if (shown.length === 0) {
      return (
        <EmptyState icon={SearchX} title="Nothing found">
          No title or message holds “{query}”.
        </EmptyState>
      )
    }
    return (
      <div className={styles.rows} data-virtual-rows>
        <Virtualizer as="ul" item="li" data={shown} keepMounted={tabStop && [shown.indexOf(tabStop)]}>
          {(summary) => (
            <Row
              key={summary.id}
              summary={summary}
              isCurrent={summary.id === current}
              isTabStop={summary === tabStop}
            />
          )}
        </Virtualizer>
      </div>
    )
  }

  return (
    <>
      <PaneHeader title="Conversations">
        <IconButton
          icon={SquarePen}
          label="New conversation"
          keys="$mod+Shift+O"
          onClick={() => runAction('conversation.new')}
        />
      </PaneHeader>
      <div className={styles.body} onKeyDown={moveFocus}>
        {all.length > 0 && (
          <TextField
            ref={searchField}
            className={styles.search}
            type="search"
            label="Search conversations"
            placeholder="Search"
            icon={Search}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
        {body()}
      </div>
    </>
  )
}
