import { CircleHelp, CircleX } from 'lucide-react'
import pLimit from 'p-limit'
import type { ReactNode } from 'react'
import type { ReviewSummary, UntouchedErrors } from '../../shared/review'
import { ExactText } from '../commands/exact-text'
import { call } from '../core'
import { Strip } from '../diff/notes'
import { createAnswers, useAnswer } from './state/answers'
import { useProjectChanges } from './state/diagnostics'
import { counted, plural } from '../ui'

interface Props {
  review: ReviewSummary
  mostListed?: number
}

const answers = createAnswers<UntouchedErrors>(10)
const inTurn = pLimit(1)

/** What the kept changes break in files that they leave alone. */
export function ErrorsElsewhere({ review: { id, revision }, mostListed = 20 }: Props): ReactNode {
  const version = `${revision} ${useProjectChanges()}`
  const ask = (): Promise<UntouchedErrors> => call('review.untouchedErrors', { id })
  const { answer, isCurrent, error } = useAnswer(answers, { name: id, version, ask }, inTurn)

  if (error !== undefined) return <Strip icon={CircleHelp}>Other files were not checked for errors. {error}</Strip>
  if (!answer || !isCurrent) return null
  const { errors, checkedCount, fileCount } = answer
  return (
    <>
      {errors.length > 0 && (
        <Strip icon={CircleX} tone="danger" role="status">
          Introduces {plural(errors.length, 'error')} in files that it does not change.
          {errors.slice(0, mostListed).map(({ path, line, message }, index) => (
            <div key={index}>
              <code>
                <ExactText text={`${path}:${line}`} />
              </code>{' '}
              {message}
            </div>
          ))}
          {errors.length > mostListed && <div>And {errors.length - mostListed} more.</div>}
        </Strip>
      )}
      {checkedCount < fileCount && (
        <Strip icon={CircleHelp}>
          {checkedCount === 0
            ? 'Other files were not checked for new errors.'
            : `Of ${plural(fileCount, 'other source file')}, ${counted(checkedCount)} could be checked for new errors.`}
        </Strip>
      )}
    </>
  )
}
