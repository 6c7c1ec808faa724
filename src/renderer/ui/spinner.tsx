import type { ReactNode } from 'react'
import styles from './marks.module.css'

/** Without a label it is decoration, for use beside words that say what is going on. */
export function Spinner({ label }: { label?: string }): ReactNode {
  return <span className={styles.spinner} role={label && 'img'} aria-label={label} />
}
