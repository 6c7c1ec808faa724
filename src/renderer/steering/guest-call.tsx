import type { ReactNode } from 'react'
import type { GuestQuestion } from '../../shared/guest'
import type { Answer } from '../../shared/question'
import { ExactText } from '../commands/exact-text'
import { Button } from '../ui'
import styles from './steering.module.css'

/** The answers are the guest's own, with those that refuse first. */
export function GuestCall({ call, onAnswer }: { call: GuestQuestion; onAnswer: (answer: Answer) => void }): ReactNode {
  const { title, detail, answers } = call
  const [refusing, allowing] = [answers.filter(({ allows }) => !allows), answers.filter(({ allows }) => allows)]
  return (
    <>
      <p className={styles.message}>
        <ExactText text={title} />
      </p>
      {detail && (
        <pre className={styles.detail} role="group" aria-label="Details" tabIndex={0}>
          <ExactText text={detail} />
        </pre>
      )}
      <div className={styles.answers}>
        {refusing.length === 0 && <Button onClick={() => onAnswer({ kind: 'decline' })}>Decline</Button>}
        {[...refusing, ...allowing].map(({ id, label }) => (
          <Button key={id} title={label} onClick={() => onAnswer({ kind: 'choose', id })}>
            <span className="truncate">{label}</span>
          </Button>
        ))}
      </div>
    </>
  )
}
