import { Redo2, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { runAction, useAction, useKeyHints } from '../actions'
import { revealItem } from '../conversation/reveal'
import { call } from '../core'
import { DraftBar } from '../draft/draft-bar'
import { Button, IconButton, plural, Spacer, usePreference } from '../ui'
import { useWantedCard } from './card/card-state'
import { describeProposal } from './card/card-title'
import { KEY_HINTS } from './keys'
import { closePage, openPage } from './page/open-page'
import styles from './review.module.css'
import { useProposals, useReviews } from './state/store'

const REVIEW_KEYS = '$mod+KeyE'

/** Says what waits for a decision, and leads to it. */
export function ReviewBar({ conversation }: { conversation: string }): ReactNode {
  const waiting = useProposals(conversation, ({ status }) => status === 'waiting')
  const drafts = useReviews(conversation, ({ kind, fileCount }) => kind === 'draft' && fileCount > 0)
  const draft = drafts.find(({ status }) => status === 'open')
  const rejected = drafts.findLast(({ status }) => status === 'rejected')
  const [dismissed, setDismissed] = usePreference<string | null>(`review.dismissed.${conversation}`, null)
  const [lastShown, setLastShown] = useState<string>()

  function showNextCard(): void {
    const next = waiting[waiting.findIndex(({ id }) => id === lastShown) + 1] ?? waiting[0]
    if (!next) return
    flushSync(closePage)
    setLastShown(next.id)
    revealItem(next.callId)
    useWantedCard.setState(next.review, true)
  }
  const showDraft = (): void => draft && openPage({ conversation, review: draft.id })

  useKeyHints(KEY_HINTS)
  useAction({
    id: 'review.next',
    title: 'Go to what waits for review',
    group: 'Review',
    keys: REVIEW_KEYS,
    enabled: waiting.length > 0 || draft !== undefined,
    run: () => (waiting.length > 0 ? showNextCard() : showDraft()),
  })
  useAction({
    id: 'review.draft',
    title: 'Review the draft',
    group: 'Review',
    enabled: draft !== undefined,
    run: showDraft,
  })
  useAction({
    id: 'review.reopen',
    title: 'Bring back the discarded draft',
    group: 'Review',
    enabled: rejected !== undefined,
    async run() {
      if (rejected) await call('review.reopen', { id: rejected.id })
      setDismissed(null)
      runAction('prompt.focus')
    },
  })

  const [first] = waiting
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
      {draft && <DraftBar key={draft.id} draft={draft} keys={first ? undefined : REVIEW_KEYS} onOpen={showDraft} />}
      {rejected && rejected === drafts.at(-1) && rejected.id !== dismissed && (
        <div className={styles.bar}>
          <span className="truncate">A draft of {plural(rejected.fileCount, 'file')} was discarded.</span>
          <Spacer />
          <Button size="sm" variant="ghost" icon={Redo2} onClick={() => runAction('review.reopen')}>
            Bring back
          </Button>
          <IconButton icon={X} label="Hide this" onClick={() => setDismissed(rejected.id)} />
        </div>
      )}
    </div>
  )
}
