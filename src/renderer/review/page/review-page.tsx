import { ArrowLeft, MessageCircleQuestion, SquareTerminal } from 'lucide-react'
import { useEffect, useEffectEvent, useLayoutEffect, useRef, type ReactNode } from 'react'
import { runAction } from '../../actions'
import { setPanesAside } from '../../app/panes'
import { useHasQuestion } from '../../commands/questions'
import { usePromptInbox } from '../../conversation/prompt-inbox'
import { LayoutButton, useLayout } from '../../diff/layout'
import { Counts } from '../../diff/line-counts'
import { Badge, Button, ErrorState, LoadingState, Spacer, Tooltip } from '../../ui'
import { useWantedCard } from '../card/card-state'
import { describeProposal } from '../card/card-title'
import { handleKey, keysFor, type KeyHandlers } from '../keys'
import { useOpenReview, useProposals, useReviews } from '../state/store'
import { FilesReview } from './files-review'
import { closePage, type Page } from './open-page'
import styles from './page.module.css'

/** A review in the place of its conversation, with all the room that the window has. */
export function ReviewPage({ page: { conversation, review: id, path } }: { page: Page }): ReactNode {
  const { opened, error, retry } = useOpenReview(id)
  const [summary] = useReviews(conversation, (review) => review.id === id)
  const cards = useProposals(conversation, ({ review }) => review === id)
  const card = summary?.kind === 'card' ? cards[0] : undefined
  const otherCards = useProposals(conversation, ({ review, status }) => status === 'waiting' && review !== id)
  const isAgentWaiting = useHasQuestion(conversation) || otherCards.length > 0
  const frame = useRef<HTMLElement>(null)
  const keys = useRef<() => KeyHandlers>(null)
  const [, toggleLayout] = useLayout()

  function leave(): void {
    if (!card) return runAction('prompt.focus')
    closePage()
    useWantedCard.setState(id, true)
  }

  useLayoutEffect(setPanesAside, [])
  useLayoutEffect(() => {
    if (!frame.current?.contains(document.activeElement)) frame.current?.focus()
  }, [])
  useEffect(() => usePromptInbox.subscribe(closePage), [])
  const isOver = summary?.status !== 'open'
  const onOver = useEffectEvent(leave)
  useEffect(() => {
    // React cannot draw at once from inside an effect, which giving the focus back needs.
    if (isOver) queueMicrotask(() => onOver())
  }, [isOver])

  const title = card ? describeProposal(card) : 'Review the draft'
  return (
    <section
      ref={frame}
      className={styles.page}
      aria-label={title}
      tabIndex={-1}
      onKeyDown={(event) => handleKey(event, { ...keys.current?.(), layout: toggleLayout, leave })}
    >
      <header className={styles.top}>
        <Button size="sm" variant="ghost" icon={ArrowLeft} keys={keysFor('leave')} onClick={leave}>
          Conversation
        </Button>
        <h2 className="truncate">{title}</h2>
        {summary && <Counts counts={summary.counts} />}
        <Spacer />
        {isAgentWaiting && (
          <Badge tone="waiting" icon={MessageCircleQuestion} role="status">
            The agent waits for you in the conversation
          </Badge>
        )}
        {summary?.kind === 'draft' && (
          <Tooltip content="A shell in the draft" keys={keysFor('terminal')}>
            <Button size="sm" variant="ghost" icon={SquareTerminal} onClick={() => runAction('draft.terminal')}>
              Open a terminal here
            </Button>
          </Tooltip>
        )}
        <LayoutButton keys={keysFor('layout')} />
      </header>
      {opened ? (
        <FilesReview {...{ opened, keys }} firstPath={path} />
      ) : error === undefined ? (
        <LoadingState />
      ) : (
        <ErrorState message={error} onRetry={retry} />
      )}
    </section>
  )
}
