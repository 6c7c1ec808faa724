import { CheckCheck, ChevronDown, CircleAlert, History } from 'lucide-react'
import type { ComponentProps, KeyboardEvent, MouseEvent, ReactNode } from 'react'
import { hunksIn, type Hunk } from '../../shared/diff'
import type { ReviewSummary } from '../../shared/review'
import { ApplyAndCommit } from '../changes/commit/apply-and-commit'
import { call } from '../core'
import { Strip } from '../diff/notes'
import { Button, CopyButton, counted, IconButton, Menu, MenuItem, plural, TextField, Tooltip } from '../ui'
import { CursorAnnouncer } from './cursor-announcer'
import { KeyLegend } from './key-legend'
import { isPress, keysFor } from './keys'
import styles from './review.module.css'
import { useDiff } from './state/diffs'
import { dismissEarlierChoices } from './state/earlier-choices'
import { setUnsavedEdit } from './state/unsaved-edit'
import { LONGEST_TEXT, useTypedText } from './state/use-typed-text'
import type { Verdict } from './state/view'
import type { Review } from './use-review'

const LEGEND = { nextHunk: 'Next', rejectHunk: 'Drop', comment: 'Comment', edit: 'Edit', accept: 'Accept' }

const AT_WORK = 'The agent is at work in the draft. Wait for it, or stop it.'

// The next card's buttons land where this one's were, so the second half of a double click must not count.
const deciding = (review: Review, verdict: Verdict) => (event: MouseEvent) =>
  event.detail <= 1 && review.decide(verdict)

export function DecisionBar({ review }: { review: Review }): ReactNode {
  const { id, summary, files, obstacle, draft } = review
  const isDraft = summary.kind === 'draft'
  const { answer: onlyDiff } = useDiff(id, files.length === 1 ? files[0] : undefined)
  const tally = tallyOf(summary, onlyDiff ? hunksIn(onlyDiff) : [])
  return (
    <div className={styles.decision}>
      <CursorAnnouncer review={review} />
      <Warnings review={review} />
      <div className={styles.controls}>
        <ReasonField review={review} />
        {!isDraft && <KeyLegend className={styles.cardLegend} names={LEGEND} />}
        <span className={styles.tally} role="status">
          {draft.status?.isWorking ? [tally, AT_WORK].filter(Boolean).join(' · ') : (obstacle ?? tally)}
        </span>
        <div className={styles.verdicts}>
          {isDraft ? <DraftVerdicts review={review} /> : <CardVerdicts review={review} />}
        </div>
      </div>
    </div>
  )
}

function CardVerdicts({ review }: { review: Review }): ReactNode {
  const { obstacle, isDeciding, isJustRevised } = review
  const isBlocked = obstacle !== undefined || isJustRevised
  return (
    <>
      <Tooltip content="Write nothing" keys={keysFor('reject')}>
        <Button busy={isDeciding === 'reject'} onClick={deciding(review, 'reject')}>
          Reject
        </Button>
      </Tooltip>
      <Tooltip content="Write all that you did not reject" keys={keysFor('accept')}>
        <Button
          variant="primary"
          busy={isDeciding === 'accept' || isDeciding === 'accept-rest'}
          disabled={isBlocked}
          onClick={deciding(review, 'accept')}
        >
          Accept
        </Button>
      </Tooltip>
      <Menu trigger={<IconButton icon={ChevronDown} label="More choices" size="md" disabled={isBlocked} />}>
        <MenuItem icon={CheckCheck} keys={keysFor('acceptRest')} onSelect={() => review.decide('accept-rest')}>
          Accept the rest of this turn
        </MenuItem>
      </Menu>
    </>
  )
}

function DraftVerdicts({ review }: { review: Review }): ReactNode {
  const { obstacle, edit, isDeciding, isJustRevised, draft } = review
  const isWorking = draft.status?.isWorking === true
  const button = (verdict: Verdict, isBlocked: boolean): ComponentProps<typeof Button> => ({
    busy: isDeciding === verdict,
    disabled: isWorking || isBlocked,
    onClick: deciding(review, verdict),
  })
  return (
    <>
      <Tooltip content="Write nothing. You can bring the draft back" keys={keysFor('reject')}>
        <Button variant="ghost" {...button('reject', false)}>
          Discard
        </Button>
      </Tooltip>
      <Tooltip
        content="Send your comments, rejections and rewordings, and keep the draft"
        keys={keysFor('requestChanges')}
      >
        <Button {...button('request-changes', edit !== undefined || isJustRevised)}>Request changes</Button>
      </Tooltip>
      <ApplyAndCommit review={review} disabled={isWorking || obstacle !== undefined || isJustRevised} />
      <Tooltip content="Write all that you did not reject to your project" keys={keysFor('accept')}>
        <Button variant="primary" {...button('accept', obstacle !== undefined || isJustRevised)}>
          Apply
        </Button>
      </Tooltip>
    </>
  )
}

/** No key here accepts. Enter does what the field says: it rejects a card, and sends a draft back. */
function ReasonField({ review }: { review: Review }): ReactNode {
  const { id, summary, reasonField } = review
  const [reason, type] = useTypedText(id, summary.reason, (text) => call('review.setReason', { id, reason: text }))
  const isDraft = summary.kind === 'draft'

  function onKeyDown(event: KeyboardEvent): void {
    const isEnter = isPress(event, 'Enter') || (isDraft && isPress(event, keysFor('requestChanges')))
    if (isEnter) review.decide(isDraft ? 'request-changes' : 'reject')
    else if (isPress(event, 'Escape')) review.refocus()
    // The window has uses of its own for these.
    else if (!isPress(event, keysFor('accept')) && !isPress(event, keysFor('acceptRest'))) return
    event.preventDefault()
  }

  return (
    <TextField
      ref={reasonField}
      className={styles.reason}
      label={isDraft ? 'What should change' : 'Reason'}
      placeholder={isDraft ? 'What should change? (Enter requests changes)' : 'Reason (Enter rejects)'}
      spellCheck
      maxLength={LONGEST_TEXT}
      value={reason}
      onChange={({ target }) => type(target.value)}
      onKeyDown={onKeyDown}
    />
  )
}

function Warnings({ review }: { review: Review }): ReactNode {
  const { id, edit, files, refusal } = review
  const button = (label: string, act: () => void): ReactNode => (
    <Button
      size="sm"
      onClick={() => {
        review.refocus()
        act()
      }}
    >
      {label}
    </Button>
  )
  return (
    <>
      {edit && !files.some((file) => file.id === edit.file) && (
        <Strip
          icon={CircleAlert}
          tone="warning"
          action={
            <>
              <CopyButton text={edit.text} />
              {button('Discard', () => setUnsavedEdit(id, null))}
            </>
          }
        >
          You were editing {edit.path}, which is no longer part of this change. You can copy your text.
        </Strip>
      )}
      {review.mustChooseAgain && (
        <Strip
          icon={History}
          tone="warning"
          role="alert"
          action={button('I have chosen', () => dismissEarlierChoices(id))}
        >
          What you rejected here before Stet was updated is no longer marked. Reject it again before you accept.
        </Strip>
      )}
      {refusal && (
        <Strip icon={CircleAlert} tone="danger" role="alert">
          {refusal}
        </Strip>
      )}
    </>
  )
}

/** How accepting would differ from what was proposed. `hunks` are those of a change of one file. */
function tallyOf({ keptCount, fileCount, commentCount }: ReviewSummary, hunks: Hunk[]): string {
  const keptHunks = hunks.filter(({ mark }) => mark !== 'rejected').length
  const reworded = hunks.filter(({ mark }) => mark === 'reworded').length
  return [
    keptCount < fileCount && `${counted(keptCount)} of ${plural(fileCount, 'file')}`,
    keptHunks < hunks.length && `${counted(keptHunks)} of ${plural(hunks.length, 'hunk')}`,
    reworded > 0 && `${reworded} reworded`,
    commentCount > 0 && plural(commentCount, 'comment'),
  ]
    .filter(Boolean)
    .join(' · ')
}
