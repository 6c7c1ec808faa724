import type { DraftRun } from '../../shared/draft'

const speaksForNow = ({ status, current }: DraftRun): boolean => current || status === 'running'

/**
 * One run for each test command, and all the others, newest first. That one is the latest, unless only an earlier
 * one saw the present files, as when a rejection is taken back.
 */
export function sortRuns(runs: DraftRun[]): { latest: DraftRun[]; others: DraftRun[] } {
  const newestFirst = runs.toReversed()
  const byCommand = new Map<string, DraftRun>()
  for (const run of newestFirst.filter(({ isTest }) => isTest)) {
    const later = byCommand.get(run.command)
    if (!later || (speaksForNow(run) && !speaksForNow(later))) byCommand.set(run.command, run)
  }
  return { latest: [...byCommand.values()], others: newestFirst.filter((run) => byCommand.get(run.command) !== run) }
}

export type RunState = 'running' | 'passed' | 'failed' | 'stopped' | 'stale' | 'unsure'

/** `isCompared`: the files have not changed since the core said which runs are current. */
export function stateOf({ status, current, isUntold }: DraftRun, isCompared: boolean): RunState {
  if (status === 'running' || status === 'stopped') return status
  if (!current) return 'stale'
  if (!isCompared || isUntold) return 'unsure'
  return status === 0 ? 'passed' : 'failed'
}

/** The words that follow the command. */
export function outcomeOf(run: DraftRun, state: RunState): string {
  if (state === 'running') return 'is running'
  if (state === 'stopped') return 'was stopped'
  if (run.isUntold) return state === 'stale' ? 'ran earlier' : 'ran, but hides whether it passed'
  const good = run.isTest ? 'passed' : 'ran'
  const verb = run.status === 'timed-out' ? 'timed out' : run.status === 0 ? good : 'failed'
  if (run.reportedBy) return `${verb}, says ${run.reportedBy}`
  if (state === 'unsure') return verb
  return state === 'stale' ? `${verb} earlier` : `${verb} on exactly this`
}

/** The one run that speaks for the draft. A later pass of another command must not hide a failure. */
export function leadingRun(runs: DraftRun[]): DraftRun | undefined {
  const { latest } = sortRuns(runs)
  const inState = (state: RunState): DraftRun | undefined => latest.find((run) => stateOf(run, true) === state)
  return inState('running') ?? inState('failed') ?? latest[0]
}
