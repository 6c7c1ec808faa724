import { applyAmendment } from './amend'
import { countChange, describeChange, unifiedDiff } from './describe'
import type { Budget } from './edits'
import { mergeBytes } from './merge'
import { applySubset } from './subset'

/** The work that can run on either thread. */
const diffJobs = {
  describe: describeChange,
  unified: unifiedDiff,
  merge: mergeBytes,
  subset: applySubset,
  amend: applyAmendment,
  count: ({ before, after }: { before: Buffer | null; after: Buffer | null }, budget: Budget) =>
    countChange(before, after, budget),
}

export type JobName = keyof typeof diffJobs
export type JobInput<Name extends JobName> = Parameters<(typeof diffJobs)[Name]>[0]
export type JobOutput<Name extends JobName> = ReturnType<(typeof diffJobs)[Name]>

export function runJob<Name extends JobName>(name: Name, input: JobInput<Name>, budget: Budget): JobOutput<Name> {
  const job = diffJobs[name] as (input: JobInput<Name>, budget: Budget) => JobOutput<Name>
  return job(input, budget)
}
