import { Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ReviewedFile } from '../../../shared/review'
import { DiffView } from '../../diff/diff-view'
import { Strip } from '../../diff/notes'
import { Button } from '../../ui'
import { useDiffSinceLook } from '../state/diffs'
import { showWhole } from '../state/view'
import type { Review } from '../use-review'
import { DiffPlaceholder, LoadFailure } from './diff-placeholder'
import { FileRemarks } from './file-remarks'
import styles from './file.module.css'

/** It is only to be read: choices and comments belong to the diff of what would be written. */
export function SinceLook({ review, file }: { review: Review; file: ReviewedFile }): ReactNode {
  const { answer, error, retry } = useDiffSinceLook(review.id, file)
  function leave(): void {
    review.refocus()
    showWhole(review.id, file.id)
  }
  const whole = (
    <Button size="sm" onClick={leave}>
      Show the whole change
    </Button>
  )
  return (
    <div className={styles.file}>
      <FileRemarks {...{ review, file }} modeChange={undefined} />
      <Strip icon={Eye} action={whole}>
        This is what has changed since your last look.
      </Strip>
      {error !== undefined && <LoadFailure {...{ error, retry }} />}
      {answer ? <DiffView diff={answer} /> : error === undefined && <DiffPlaceholder />}
    </div>
  )
}
