import type { FileDiff, LineCounts } from '../../../shared/diff'
import { openThread } from '../../support/threads'
import type { Amended, AmendInput } from './amend'
import { bytesIn, forSending, receivedFromWorker } from './crossing'
import type { DiffInput, Side } from './describe'
import type { DiffWorkerJobs } from './diff-worker'
import workerPath from './diff-worker?modulePath'
import type { JobInput, JobName, JobOutput } from './jobs'
import type { MergeInput } from './merge'
import type { SubsetInput } from './subset'

const MOST_INLINE_BYTES = 256 * 1024
const INLINE_MILLISECONDS = 30
const EXACT_DIFF_MILLISECONDS = 5000

/** A file's content, with or without its mode. Null: no file. */
type Content = Buffer | Side | null

export interface Differ {
  /** For a move, `before` is the file at `movedFrom`. */
  describe(input: DiffInput): Promise<FileDiff>
  /** Null for a binary file. */
  count(before: Content, after: Content): Promise<LineCounts | null>
  /** A unified diff for the model to read. Empty when the bytes are the same. */
  unified(input: { path: string; before: Content; after: Content; encoding?: string }): Promise<string>
  /** Null on a conflict. */
  merge(input: MergeInput): Promise<Buffer | null>
  /** The bytes that all hunks but the rejected ones give. */
  subset(input: SubsetInput): Promise<Buffer>
  amend(input: AmendInput): Promise<Amended>
  close(): Promise<void>
}

const sideOf = (content: Content): Side | null =>
  content && { bytes: Buffer.isBuffer(content) ? content : content.bytes }

/** Small work is done at once, the rest in a worker. Past `milliseconds` a diff is made coarser, and says so. */
export function createDiffer({ milliseconds = EXACT_DIFF_MILLISECONDS } = {}): Differ {
  const thread = openThread<DiffWorkerJobs>(workerPath)

  async function run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    if (bytesIn(input) <= MOST_INLINE_BYTES) {
      const { runJob } = await import('./jobs')
      const budget = { deadline: Date.now() + Math.min(INLINE_MILLISECONDS, milliseconds), overrun: false }
      const output = runJob(name, input, budget)
      if (!budget.overrun) return output
    }
    return receivedFromWorker((await thread.run('run', name, await forSending(input), milliseconds)) as JobOutput<Name>)
  }

  return {
    describe: (input) => run('describe', input),
    count: (before, after) =>
      run('count', { before: sideOf(before)?.bytes ?? null, after: sideOf(after)?.bytes ?? null }),
    unified: (input) => run('unified', { ...input, before: sideOf(input.before), after: sideOf(input.after) }),
    merge: (input) => run('merge', input),
    subset: (input) => run('subset', input),
    amend: (input) => run('amend', input),
    close: thread.close,
  }
}
