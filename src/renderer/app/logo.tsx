import type { ReactNode } from 'react'
import styles from './logo.module.css'

/** The proofreader's mark: a row of dots under a word says to let it stand. */
export function Logo(): ReactNode {
  return (
    <span className={styles.logo} role="img" aria-label="Stet">
      stet
      <span className={styles.dots}>
        <i />
        <i />
        <i />
        <i />
        <i />
      </span>
    </span>
  )
}
