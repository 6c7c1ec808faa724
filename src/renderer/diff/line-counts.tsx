import type { ReactNode } from 'react'
import type { LineCounts } from '../../shared/diff'
import { counted } from '../ui/format'
import styles from './diff-view.module.css'

export function Counts({ counts: { added, removed } }: { counts: LineCounts }): ReactNode {
  if (added + removed === 0) return null
  return (
    <span className={styles.counts} role="img" aria-label={`${added} added, ${removed} removed`}>
      {added > 0 && <span className={styles.added}>+{counted(added)}</span>}
      {removed > 0 && <span className={styles.removed}>−{counted(removed)}</span>}
    </span>
  )
}
