import { FilePen } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ReviewSummary } from '../../shared/review'
import { Counts } from '../diff/line-counts'
import { Button, plural } from '../ui'
import styles from './draft.module.css'
import { NotTested, RunStamp } from './run-stamp'
import { leadingRun } from './runs'
import { useDraftStatus } from './use-draft-status'

interface DraftBarProps {
  draft: ReviewSummary
  keys: string | undefined
  onOpen: () => void
}

/** The draft at a glance, above the message box. */
export function DraftBar({ draft, keys, onOpen }: DraftBarProps): ReactNode {
  const { status, isCompared } = useDraftStatus(draft)
  const run = status && leadingRun(status.runs)
  return (
    <div className={styles.bar} role="group" aria-label="Draft">
      <FilePen />
      <strong>Draft</strong>
      <span>{plural(draft.fileCount, 'file')}</span>
      <span className={styles.lines}>
        <Counts counts={draft.counts} />
      </span>
      <span className={styles.lastRun}>{run ? <RunStamp {...{ run, isCompared }} /> : status && <NotTested />}</span>
      <Button size="sm" variant={status?.isWorking ? 'secondary' : 'primary'} keys={keys} onClick={onOpen}>
        Review draft
      </Button>
    </div>
  )
}
