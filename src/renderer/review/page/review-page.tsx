import { SquareTerminal } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react'
import { runAction } from '../../actions'
import { useHasQuestion } from '../../commands/questions'
import { Counts } from '../../diff/line-counts'
import { Button, ErrorState, LoadingState, Tooltip } from '../../ui'
import { useWantedCard } from '../card/card-state'
import { describeProposal } from '../card/card-title'
import { keysFor, type KeyHandlers } from '../keys'
import { useOpenReview, useProposals, useReviews } from '../state/store'
import { FilesReview } from './files-review'
import { closePage, type PageOfReview } from './open-page'
import { PageFrame } from './page-frame'

/** A review in the place of its conversation. */
export function ReviewPage({ page: { conversation, review: id, path } }: { page: PageOfReview }): ReactNode {
  const { opened, error, retry } = useOpenReview(id)
  const [summary] = useReviews(conversation, (review) => review.id === id)
  const cards = useProposals(conversation, ({ review }) => review === id)
  const card = summary?.kind === 'card' ? cards[0] : undefined
  const otherCards = useProposals(conversation, ({ review, status }) => status === 'waiting' && review !== id)
  const isAgentWaiting = useHasQuestion(conversation) || otherCards.length > 0
  const keys = useRef<() => KeyHandlers>(null)

  function leave(): void {
    if (!card) return runAction('prompt.focus')
    closePage()
    useWantedCard.setState(id, true)
  }

  const isOver = summary?.status !== 'open'
  const onOver = useEffectEvent(leave)
  useEffect(() => {
    // React cannot draw at once from inside an effect, which giving the focus back needs.
    if (isOver) queueMicrotask(() => onOver())
  }, [isOver])

  const title = card ? describeProposal(card) : 'Review the draft'
  const tools = summary?.kind === 'draft' && (
    <Tooltip content="A shell in the draft" keys={keysFor('terminal')}>
      <Button size="sm" variant="ghost" icon={SquareTerminal} onClick={() => runAction('draft.terminal')}>
        Open a terminal here
      </Button>
    </Tooltip>
  )
  return (
    <PageFrame
      {...{ title, tools, isAgentWaiting, leave }}
      heading={summary && <Counts counts={summary.counts} />}
      keys={() => keys.current?.()}
    >
      {opened ? (
        <FilesReview {...{ opened, keys }} firstPath={path} />
      ) : error === undefined ? (
        <LoadingState />
      ) : (
        <ErrorState message={error} onRetry={retry} />
      )}
    </PageFrame>
  )
}
