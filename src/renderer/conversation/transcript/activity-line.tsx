import { useEffect, useState, type ReactNode } from 'react'
import type { ConversationSummary } from '../../../shared/conversation'
import { useHasQuestion } from '../../commands/questions'
import { call } from '../../core'
import { useProposals } from '../../review/state/store'
import { Button, counted, plural, showError, Spinner } from '../../ui'
import styles from './transcript.module.css'

function useNow(): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250)
    return () => clearInterval(timer)
  }, [])
  return now
}

function Countdown({ until }: { until: number }): ReactNode {
  const seconds = Math.ceil((until - useNow()) / 1000)
  return <span aria-live="off">{seconds > 0 ? `in ${seconds} s` : 'now'}</span>
}

function Silence({ id, since, guest }: { id: string; since: number; guest?: string }): ReactNode {
  const seconds = Math.floor((useNow() - since) / 1000)
  if (guest !== undefined) {
    return (
      <span>
        {guest} has sent nothing <span aria-live="off">for {seconds} s</span>. It may still be at work. Stop keeps what
        it has changed.
      </span>
    )
  }
  return (
    <>
      <span>
        The model has sent nothing <span aria-live="off">for {seconds} s</span>. It may still be thinking.
      </span>
      <Button size="sm" onClick={() => void call('conversation.retry', { id }).catch(showError)}>
        Ask again
      </Button>
    </>
  )
}

/** What the agent is doing. Its room is kept while it is idle, so the end of a turn moves nothing. */
export function ActivityLine({
  summary,
  step = 'Working',
}: {
  summary: ConversationSummary
  step?: string
}): ReactNode {
  const { id, activity, guest } = summary
  const hasQuestion = useHasQuestion(id)
  const cards = useProposals(id, ({ status }) => status === 'waiting')
  const isWaiting = activity.kind === 'working' && (hasQuestion || cards.length > 0)
  return (
    <div className={styles.activity} data-waiting={isWaiting || undefined} role="status">
      {activity.kind !== 'idle' && !isWaiting && <Spinner />}
      {activity.kind === 'working' &&
        (isWaiting ? (
          <span className="visually-hidden">Waiting for you</span>
        ) : (
          <span className="truncate">{step}…</span>
        ))}
      {activity.kind === 'compacting' && 'Compacting the conversation…'}
      {activity.kind === 'copying' && (
        <>
          Making a private copy of the project…
          {activity.total > 0 && (
            <>
              <progress aria-label="Files copied" value={activity.done} max={activity.total} />
              <span aria-live="off">
                {counted(activity.done)} of {plural(activity.total, 'file')}
              </span>
            </>
          )}
        </>
      )}
      {activity.kind === 'silent' && <Silence id={id} since={activity.since} guest={guest?.title} />}
      {activity.kind === 'starting' && `Starting ${guest?.title}…`}
      {activity.kind === 'retrying' && (
        <span>
          {activity.reason.replace(/\.?$/, '.')} Trying again <Countdown until={activity.at} /> (attempt{' '}
          {activity.attempt}).
        </span>
      )}
    </div>
  )
}
