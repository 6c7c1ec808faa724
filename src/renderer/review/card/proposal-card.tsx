import { useEffect, useRef, type ReactNode } from 'react'
import type { ProposalSummary } from '../../../shared/review'
import { runAction } from '../../actions'
import { useLayout } from '../../diff/layout'
import { Card } from '../../ui'
import { handleKey, type KeyHandlers } from '../keys'
import { isPending } from '../proposals'
import { useIsOpen, useWantedCard } from './card-state'
import { describeProposal } from './card-title'
import styles from './card.module.css'
import { PendingCard } from './pending-card'
import { SettledCard } from './settled-card'
import { useFiles } from './use-files'

/** The frame, which stays and so keeps the focus when the card is decided. */
export function ProposalCard({ proposal }: { proposal: ProposalSummary }): ReactNode {
  const { id, status, conflict } = proposal
  const frame = useRef<HTMLDivElement>(null)
  const keys = useRef<() => KeyHandlers>(null)
  const [, toggleLayout] = useLayout()
  const [isUnfolded, setIsOpen] = useIsOpen(`${id} ${status}`, status === 'applied')
  const isOpen = isUnfolded || status === 'waiting'
  const loading = useFiles(proposal, isOpen)
  const refocus = (): void => frame.current?.focus({ preventScroll: true })

  const isWanted = useWantedCard((wanted) => wanted === id)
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

  const isFaulty = status === 'failed' || (isPending(proposal) && conflict !== undefined)
  return (
    <Card
      ref={frame}
      className={styles.card}
      role="article"
      aria-label={describeProposal(proposal)}
      data-status={status}
      tabIndex={status === 'waiting' ? 0 : -1}
      tone={isFaulty ? 'danger' : status === 'waiting' ? 'waiting' : 'neutral'}
      onKeyDown={(event) =>
        handleKey(event, { ...keys.current?.(), layout: toggleLayout, leave: () => runAction('prompt.focus') })
      }
    >
      {isPending(proposal) && isOpen && loading.files ? (
        <PendingCard proposal={proposal} loaded={loading.files} keys={keys} refocus={refocus} />
      ) : (
        <SettledCard {...{ proposal, loading, isOpen, setIsOpen, refocus }} />
      )}
    </Card>
  )
}
