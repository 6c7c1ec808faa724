import { BadgeCheck, CircleDashed, CircleSlash, CircleX, History, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { DraftRun } from '../../shared/draft'
import { ExactText } from '../commands/exact-text'
import { Spinner } from '../ui'
import styles from './draft.module.css'
import { outcomeOf, stateOf, type RunState } from './runs'

const ICONS: Record<Exclude<RunState, 'running'>, LucideIcon> = {
  passed: BadgeCheck,
  failed: CircleX,
  stopped: CircleSlash,
  stale: History,
  unsure: CircleDashed,
}

/** A run in one line, such as "npm test passed on exactly this". */
export function RunStamp({ run, isCompared }: { run: DraftRun; isCompared: boolean }): ReactNode {
  const state = stateOf(run, isCompared)
  const Icon = state === 'running' ? Spinner : ICONS[state]
  return (
    <span className={styles.stamp} data-state={state} title={run.whyStale}>
      <Icon />
      <code className="truncate" title={run.command}>
        <ExactText text={run.command} />
      </code>{' '}
      <span>{outcomeOf(run, state)}</span>
    </span>
  )
}

export function NotTested(): ReactNode {
  return (
    <span className={styles.stamp}>
      <CircleDashed />
      <span>No tests have run</span>
    </span>
  )
}
