import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LineCounts } from '../../../shared/diff'
import { Strip } from '../../diff/notes'
import { LINE_HEIGHT } from '../../diff/text-source'
import { Button, LoadingState } from '../../ui'
import styles from './file.module.css'

const LIKELY_CONTEXT_LINES = 6

/** Holds about the room that a diff will take. */
export function DiffPlaceholder({ counts }: { counts?: LineCounts }): ReactNode {
  const height = counts && (counts.added + counts.removed + LIKELY_CONTEXT_LINES) * LINE_HEIGHT
  return (
    <div className={styles.placeholder} style={{ height }}>
      <LoadingState />
    </div>
  )
}

export function LoadFailure({ error, retry }: { error: string; retry: () => void }): ReactNode {
  const button = (
    <Button size="sm" onClick={retry}>
      Try again
    </Button>
  )
  return (
    <Strip icon={CircleAlert} action={button}>
      {error}
    </Strip>
  )
}
