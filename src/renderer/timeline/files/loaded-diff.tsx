import type { ReactNode } from 'react'
import type { FileDiff } from '../../../shared/diff'
import { DiffView } from '../../diff/diff-view'
import { ErrorState, LoadingState, type Loaded } from '../../ui'

export function LoadedDiff({ diff, fill }: { diff: Loaded<FileDiff>; fill?: boolean }): ReactNode {
  if (diff.error) return <ErrorState title="The diff could not be made" message={diff.error} onRetry={diff.reload} />
  return diff.data ? <DiffView diff={diff.data} fill={fill} /> : <LoadingState />
}
