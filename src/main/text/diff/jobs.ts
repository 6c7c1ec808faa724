import { countChange, describeChange, unifiedDiff } from './describe'
import { budgetOf, type Budget } from './edits'
import { versionsBehindHunks } from './hunk-steps'
import { carryKept, chooseHunks, reword, withOldLineEnds } from './kept-edits'
import { countKeptLines, describeKept, followLines, marksOfEdit } from './kept-file'
import { mergeBytes } from './merge'

/** The work that can run on either thread. Each job becomes a method of the differ. */
const diffJobs = {
  /** For a move, `before` is the file at `movedFrom`. */
  describe: describeChange,
  unified: unifiedDiff,
  /** Null on a conflict. */
  merge: mergeBytes,
  describeKept,
  countKeptLines,
  followLines,
  marksOfEdit,
  carryKept,
  chooseHunks,
  reword,
  withOldLineEnds,
  versionsBehindHunks,
  count: ({ before, after }: { before: Buffer | null; after: Buffer | null }, budget: Budget) =>
    countChange(before, after, budget),
}

export type JobName = keyof typeof diffJobs
export type JobInput<Name extends JobName> = Parameters<(typeof diffJobs)[Name]>[0]
export type JobOutput<Name extends JobName> = ReturnType<(typeof diffJobs)[Name]>

/** `isCoarse`: it ran out of time, so its diff is not the smallest. */
export function runJob<Name extends JobName>(
  name: Name,
  input: JobInput<Name>,
  milliseconds: number,
): { output: JobOutput<Name>; isCoarse: boolean } {
  const job = diffJobs[name] as (input: JobInput<Name>, budget: Budget) => JobOutput<Name>
  const budget = budgetOf(milliseconds)
  return { output: job(input, budget), isCoarse: budget.overrun }
}
