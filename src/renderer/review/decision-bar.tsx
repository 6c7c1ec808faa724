import { CheckCheck, ChevronDown, CircleAlert, History } from 'lucide-react'
import { useMemo, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react'
import { hunksIn } from '../../shared/diff'
import { Strip } from '../diff/notes'
import { Button, CopyButton, IconButton, Menu, MenuItem, plural, TextField, Tooltip } from '../ui'
import { CursorAnnouncer } from './cursor-announcer'
import { isRejected, lostRejections } from './draft'
import { KeyLegend } from './key-legend'
import { isPress, keysFor } from './keys'
import styles from './review.module.css'
import type { Choice, Review } from './use-review'

const LEGEND = { nextHunk: 'Next', rejectHunk: 'Drop', comment: 'Comment', edit: 'Edit', accept: 'Accept' }

export function DecisionBar({ review }: { review: Review }): ReactNode {
  const { draft, subject, obstacle, refusal, sending, isJustRevised, reasonField } = review
  const { editing } = draft
  const isBatch = 'conversation' in subject.owner
  const isBlocked = obstacle !== undefined || isJustRevised
  const lost = useMemo(() => lostRejections(draft, subject.files), [draft, subject])

  function onKeyDown(event: KeyboardEvent): void {
    if (isPress(event, 'Enter')) review.decide('reject')
    else if (isPress(event, 'Escape')) review.refocus()
    else return
    event.preventDefault()
  }

  // The next card's buttons land where this one's were, so the second half of a double click must not count.
  const onClick = (choice: Choice) => (event: MouseEvent) => event.detail <= 1 && review.decide(choice)

  function dismissLost(): void {
    review.refocus()
    review.update(({ rejectedHunks }) => ({ rejectedHunks: rejectedHunks.filter((id) => !lost.includes(id)) }))
  }

  return (
    <div className={styles.decision}>
      <CursorAnnouncer review={review} />
      {review.isRevisionHeld && (
        <Strip icon={History} tone="warning" role="status">
          A new revision will be shown when you finish your comment.
        </Strip>
      )}
      {editing && !subject.files.some(({ path }) => path === editing.path) && (
        <Strip
          icon={CircleAlert}
          tone="warning"
          action={
            <>
              <CopyButton text={editing.text} />
              <Button size="sm" onClick={() => review.update(() => ({ editing: undefined }))}>
                Discard
              </Button>
            </>
          }
        >
          You were editing {editing.path}, which is no longer part of this change. You can copy your text.
        </Strip>
      )}
      {refusal && (
        <Strip icon={CircleAlert} tone="danger" role="alert">
          {refusal}
        </Strip>
      )}
      {lost.length > 0 && (
        <Strip
          icon={History}
          tone="warning"
          role="alert"
          action={
            <Button size="sm" onClick={dismissLost}>
              I have looked
            </Button>
          }
        >
          {plural(lost.length, 'hunk')} that you rejected changed in this revision, and would now be written. Look
          again.
        </Strip>
      )}
      <div className={styles.controls}>
        <TextField
          ref={reasonField}
          className={styles.reason}
          label="Reason"
          placeholder="Reason (optional)"
          spellCheck
          value={draft.reason}
          onChange={({ target }) => review.update(() => ({ reason: target.value }))}
          onKeyDown={onKeyDown}
        />
        {!isBatch && <KeyLegend className={styles.cardLegend} names={LEGEND} />}
        <span className={styles.tally} role="status">
          {obstacle ?? (tallyOf(review) || (isBatch && 'Written all or nothing'))}
        </span>
        <div className={styles.verdicts}>
          <Tooltip content="Write nothing" keys={keysFor('reject')}>
            <Button busy={sending === 'reject'} onClick={onClick('reject')}>
              {isBatch ? 'Reject batch' : 'Reject'}
            </Button>
          </Tooltip>
          <Tooltip content="Write all that you did not reject" keys={keysFor('accept')}>
            <Button
              variant="primary"
              busy={sending === 'accept' || sending === 'accept-rest'}
              disabled={isBlocked}
              onClick={onClick('accept')}
            >
              {isBatch ? 'Accept batch' : 'Accept'}
            </Button>
          </Tooltip>
          {subject.offersRestOfTurn && (
            <Menu trigger={<IconButton icon={ChevronDown} label="More choices" size="md" disabled={isBlocked} />}>
              <MenuItem icon={CheckCheck} keys={keysFor('acceptRest')} onSelect={() => review.decide('accept-rest')}>
                Accept the rest of this turn
              </MenuItem>
            </Menu>
          )}
        </div>
      </div>
    </div>
  )
}

/** How accepting would differ from what was proposed. */
function tallyOf({ draft, subject: { files } }: Review): string {
  const keptFiles = files.filter((file) => !isRejected(draft, file))
  const hunks = keptFiles.flatMap(hunksIn)
  const keptHunks = hunks.filter(({ id }) => !draft.rejectedHunks.includes(id))
  const comments = draft.comments.filter(({ text }) => text.trim() !== '')
  return [
    keptFiles.length < files.length && `${keptFiles.length} of ${plural(files.length, 'file')}`,
    keptHunks.length < hunks.length && `${keptHunks.length} of ${plural(hunks.length, 'hunk')}`,
    comments.length > 0 && plural(comments.length, 'comment'),
  ]
    .filter(Boolean)
    .join(' · ')
}
