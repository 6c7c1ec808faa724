import type { ReactNode } from 'react'
import { Kbd } from '../ui'
import { keysFor, type ReviewKey } from './keys'
import styles from './review.module.css'

/** A reminder of the main keys. The shortcut sheet has them all. */
export function KeyLegend({
  names,
  className,
}: {
  names: Partial<Record<ReviewKey, string>>
  className?: string
}): ReactNode {
  return (
    <div className={className} aria-hidden>
      {Object.entries(names).map(([name, title]) => (
        <span key={name} className={styles.key}>
          <Kbd keys={keysFor(name as ReviewKey)} /> {title}
        </span>
      ))}
    </div>
  )
}
