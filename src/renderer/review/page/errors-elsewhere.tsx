import { CircleHelp, CircleX } from 'lucide-react'
import pLimit from 'p-limit'
import { useState, type ReactNode } from 'react'
import type { UntouchedErrors } from '../../../shared/draft'
import type { ReviewSummary } from '../../../shared/review'
import { ExactText } from '../../commands/exact-text'
import { call } from '../../core'
import { Strip } from '../../diff/notes'
import { createAnswers, useAnswer } from '../state/answers'
import { useSettingsChanges } from '../state/diagnostics'
import { plural, useCoreEvent } from '../../ui'

const MOST_LISTED = 20

const answers = createAnswers<UntouchedErrors>(10)
const inTurn = pLimit(1)

/** What the kept changes break in files that are not on the page. */
export function ErrorsElsewhere({ review: { id, revision } }: { review: ReviewSummary }): ReactNode {
  // A time and no count, since the project also changes while the page is closed.
  const [changedAt, setChangedAt] = useState(Date.now)
  useCoreEvent('timeline.entry', () => setChangedAt(Date.now()))
  const version = `${revision} ${changedAt} ${useSettingsChanges()}`
  const ask = (): Promise<UntouchedErrors> => call('draft.untouchedErrors', { id })
  const { answer, isCurrent, error } = useAnswer(answers, { name: id, version, ask }, inTurn)

  if (error !== undefined) return <Strip icon={CircleHelp}>Other files were not checked for errors. {error}</Strip>
  if (!answer || !isCurrent) return null
  const { errors, checkedCount, fileCount } = answer
  return (
    <>
      {errors.length > 0 && (
        <Strip icon={CircleX} tone="danger" role="status">
          Introduces {plural(errors.length, 'error')} in files that it does not change.
          {errors.slice(0, MOST_LISTED).map(({ path, line, message }, index) => (
            <div key={index}>
              <code>
                <ExactText text={`${path}:${line}`} />
              </code>{' '}
              {message}
            </div>
          ))}
          {errors.length > MOST_LISTED && <div>And {errors.length - MOST_LISTED} more.</div>}
        </Strip>
      )}
      {checkedCount < fileCount && (
        <Strip icon={CircleHelp}>
          {checkedCount === 0
            ? 'Other files were not checked for new errors.'
            : `Of ${plural(fileCount, 'other source file')}, ${checkedCount.toLocaleString('en')} could be checked for new errors.`}
        </Strip>
      )}
    </>
  )
}
