import { useState, type ReactNode } from 'react'
import { useAction, useKeyHints } from '../actions'
import { revealItem } from '../conversation/reveal'
import { Button, plural, Spacer } from '../ui'
import { BatchView } from './batch-view'
import { useWantedCard } from './card/card-state'
import { describeProposal } from './card/card-title'
import { KEY_HINTS } from './keys'
import { isPending, useProposals } from './proposals'
import styles from './review.module.css'

const REVIEW_KEYS = '$mod+KeyE'

/** Says what waits for a decision, and leads to it. */
export function ReviewBar({ conversation }: { conversation: string }): ReactNode {
  const pending = useProposals(conversation, isPending)
  const waiting = pending.filter(({ status }) => status === 'waiting')
  const staged = pending.filter(({ status }) => status === 'staged')
  const [isBatchOpen, setIsBatchOpen] = useState(false)
  if (isBatchOpen && staged.length === 0) setIsBatchOpen(false)
  const [lastShown, setLastShown] = useState<string>()

  function showNextCard(): void {
    const next = waiting[waiting.findIndex(({ id }) => id === lastShown) + 1] ?? waiting[0]
    if (!next) return
    setLastShown(next.id)
    revealItem(next.callId)
    useWantedCard.setState(next.id, true)
  }

  useKeyHints(KEY_HINTS)
  useAction({
    id: 'review.next',
    title: 'Go to what waits for review',
    group: 'Review',
    keys: REVIEW_KEYS,
    enabled: pending.length > 0,
    run: () => (waiting.length > 0 ? showNextCard() : setIsBatchOpen(true)),
  })
  useAction({
    id: 'review.batch',
    title: 'Review the staged edits',
    group: 'Review',
    enabled: staged.length > 0,
    run: () => setIsBatchOpen(true),
  })

  const [first] = waiting
  const stagedFiles = new Set(staged.flatMap(({ files }) => files.map(({ path }) => path)))
  return (
    <div role="status">
      {first && (
        <div className={styles.bar}>
          <strong>{waiting.length === 1 ? '1 edit waits' : `${waiting.length} edits wait`} for you</strong>
          <span className="truncate">{describeProposal(first)}</span>
          <Spacer />
          <Button size="sm" variant="ghost" keys={REVIEW_KEYS} onClick={showNextCard}>
            Show
          </Button>
        </div>
      )}
      {staged.length > 0 && (
        <div className={styles.bar}>
          <strong>{plural(staged.length, 'edit')} staged</strong>
          <span className="truncate">in {plural(stagedFiles.size, 'file')}. Nothing is written yet.</span>
          <Spacer />
          <Button
            size="sm"
            variant="primary"
            keys={first ? undefined : REVIEW_KEYS}
            onClick={() => setIsBatchOpen(true)}
          >
            Review batch
          </Button>
        </div>
      )}
      {isBatchOpen && <BatchView conversation={conversation} staged={staged} onClose={() => setIsBatchOpen(false)} />}
    </div>
  )
}
