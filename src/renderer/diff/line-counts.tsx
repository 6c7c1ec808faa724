import type { ReactNode } from 'react'
import type { LineCounts } from '../../shared/diff'
import styles from './diff-view.module.css'

export function Counts({ counts: { added, removed } }: { counts: LineCounts }): ReactNode {
  if (added + removed === 0) return null
  return (
    <span className={styles.counts} role="img" aria-label={`${added} added, ${removed} removed`}>
      {added > 0 && <span className={styles.added}>+{added.toLocaleString('en')}</span>}
      {removed > 0 && <span className={styles.removed}>−{removed.toLocaleString('en')}</span>}
    </span>
  )
}
