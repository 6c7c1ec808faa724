import type { ReactNode } from 'react'
import styles from './logo.module.css'

/** The proofreader's mark: a row of dots under a word says to let it stand. */
export function Logo(): ReactNode {
  return (
    <span className={styles.logo} role="img" aria-label="Stet">
      stet
      <svg className={styles.dots} viewBox="0 0 74 6">
        {[4, 20.5, 37, 53.5, 70].map((x) => (
          <circle key={x} cx={x} cy="3" r="3" />
        ))}
      </svg>
    </span>
  )
}
