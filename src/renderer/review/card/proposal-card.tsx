import { useEffect, useRef, useState, type ReactNode } from 'react'
import type { ProposalSummary } from '../../../shared/review'
import { runAction } from '../../actions'
import { useLayout } from '../../diff/layout'
import { Card, CardHeader, Spacer } from '../../ui'
import { DiffPlaceholder, LoadFailure } from '../file/diff-placeholder'
import { handleKey, type KeyHandlers } from '../keys'
import { useDiff } from '../state/diffs'
import { useOpenReview } from '../state/store'
import { useWantedCard } from './card-state'
import { CardTitle, describeProposal } from './card-title'
import styles from './card.module.css'
import { PendingCard } from './pending-card'
import { SettledCard } from './settled-card'
import { StatusBadge } from './status-badge'

/** The frame, which stays and so keeps the focus when the card is decided. */
export function ProposalCard({ proposal }: { proposal: ProposalSummary }): ReactNode {
  const { review, status } = proposal
  const isWaiting = status === 'waiting'
  const frame = useRef<HTMLDivElement>(null)
  const keys = useRef<() => KeyHandlers>(null)
  const [, toggleLayout] = useLayout()
  const refocus = (): void => frame.current?.focus({ preventScroll: true })

  const { opened, error, retry } = useOpenReview(isWaiting ? review : null)
  // The buttons come with the first diff, and not before there is something to decide on.
  const first = useDiff(review, opened?.files[0])
  const [isReady, setIsReady] = useState(false)
  if (!isReady && (first.isCurrent || first.error !== undefined || opened?.files.length === 0)) setIsReady(true)

  const isWanted = useWantedCard((wanted) => wanted === review)
  useEffect(() => {
    if (!isWanted) return
    // A row that the list has just mounted stays hidden until it is measured, and cannot take the focus.
    let frameId = requestAnimationFrame(function focus() {
      frame.current?.focus({ preventScroll: true })
      if (document.activeElement === frame.current) useWantedCard.setState(null, true)
      else frameId = requestAnimationFrame(focus)
    })
    return () => cancelAnimationFrame(frameId)
  }, [isWanted])

  const isFaulty = status === 'failed' || opened?.files.some(({ conflict }) => conflict)
  return (
    <Card
      ref={frame}
      className={styles.card}
      role="article"
      aria-label={describeProposal(proposal)}
      data-status={status}
      tabIndex={isWaiting ? 0 : -1}
      tone={isFaulty ? 'danger' : isWaiting ? 'waiting' : 'neutral'}
      onKeyDown={(event) =>
        handleKey(event, { layout: toggleLayout, leave: () => runAction('prompt.focus'), ...keys.current?.() })
      }
    >
      {!isWaiting ? (
        <SettledCard {...{ proposal, refocus }} />
      ) : opened && isReady ? (
        <PendingCard {...{ proposal, opened, keys, refocus }} />
      ) : (
        <>
          <CardHeader>
            <CardTitle proposal={proposal} />
            <Spacer />
            <StatusBadge status={status} />
          </CardHeader>
          {error === undefined ? <DiffPlaceholder /> : <LoadFailure {...{ error, retry }} />}
        </>
      )}
    </Card>
  )
}
