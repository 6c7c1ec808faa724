import type { ReactNode } from 'react'
import { ErrorState, messageOf } from '../ui'

/** Stands in for the whole window. State lives in the core, so a reload loses nothing. */
export function Failure({ title, error }: { title: string; error: unknown }): ReactNode {
  return <ErrorState title={title} message={messageOf(error)} onRetry={() => location.reload()} />
}
