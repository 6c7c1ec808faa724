import { useEffect, useState, type ReactNode } from 'react'
import type { ConversationSummary } from '../../../shared/conversation'
import { useHasQuestion } from '../../commands/questions'
import { useProposals } from '../../review/state/store'
import { plural, Spinner } from '../../ui'
import styles from './transcript.module.css'

function Countdown({ until }: { until: number }): ReactNode {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250)
    return () => clearInterval(timer)
  }, [])
  const seconds = Math.ceil((until - now) / 1000)
  return <span aria-live="off">{seconds > 0 ? `in ${seconds} s` : 'now'}</span>
}

/** What the agent is doing. Its room is kept while it is idle, so the end of a turn moves nothing. */
export function ActivityLine({ summary: { id, activity } }: { summary: ConversationSummary }): ReactNode {
  const hasQuestion = useHasQuestion(id)
  const cards = useProposals(id, ({ status }) => status === 'waiting')
  const isWaiting = activity.kind === 'working' && (hasQuestion || cards.length > 0)
  return (
    <div className={styles.activity} data-waiting={isWaiting || undefined} role="status">
      {activity.kind !== 'idle' && !isWaiting && <Spinner />}
      {activity.kind === 'working' &&
        (isWaiting ? <span className="visually-hidden">Waiting for you</span> : 'Working…')}
      {activity.kind === 'compacting' && 'Compacting the conversation…'}
      {activity.kind === 'copying' && (
        <>
          Making a private copy of the project…
          {activity.total > 0 && (
            <>
              <progress aria-label="Files copied" value={activity.done} max={activity.total} />
              <span aria-live="off">
                {activity.done.toLocaleString('en')} of {plural(activity.total, 'file')}
              </span>
            </>
          )}
        </>
      )}
      {activity.kind === 'retrying' && (
        <span>
          {activity.reason.replace(/\.?$/, '.')} Trying again <Countdown until={activity.at} /> (attempt{' '}
          {activity.attempt}).
        </span>
      )}
    </div>
  )
}
