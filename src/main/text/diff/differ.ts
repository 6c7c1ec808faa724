import type { LineCounts } from '../../../shared/diff'
import { bytesIn } from '../../support/thread-bytes'
import { openThread } from '../../support/threads'
import type { Side } from './sides'
import type { DiffWorkerJobs } from './diff-worker'
import workerPath from './diff-worker?modulePath'
import type { JobInput, JobName, JobOutput } from './jobs'

const MOST_INLINE_BYTES = 256 * 1024
const INLINE_MILLISECONDS = 30
const EXACT_DIFF_MILLISECONDS = 5000

/** A file's content, with or without its mode. Null: no file. */
type Content = Buffer | Side | null

type JobMethods = { [Name in JobName]: (input: JobInput<Name>) => Promise<JobOutput<Name>> }

export interface Differ extends Omit<JobMethods, 'count' | 'unified'> {
  /** Null for a binary file. */
  count(before: Content, after: Content): Promise<LineCounts | null>
  /** A unified diff for the model to read. Empty when the bytes are the same. */
  unified(input: { path: string; before: Content; after: Content; encoding?: string }): Promise<string>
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
      const { output, isCoarse } = runJob(name, input, Math.min(INLINE_MILLISECONDS, milliseconds))
      if (!isCoarse) return output
    }
    return (await thread.run('run', name, input, milliseconds)) as JobOutput<Name>
  }

  return {
    describe: (input) => run('describe', input),
    merge: (input) => run('merge', input),
    describeKept: (input) => run('describeKept', input),
    followLines: (input) => run('followLines', input),
    marksOfEdit: (input) => run('marksOfEdit', input),
    carryKept: (input) => run('carryKept', input),
    chooseHunks: (input) => run('chooseHunks', input),
    reword: (input) => run('reword', input),
    withOldLineEnds: (input) => run('withOldLineEnds', input),
    versionsBehindHunks: (input) => run('versionsBehindHunks', input),
    countKeptLines: async (input) => run('countKeptLines', (await import('./shared-ends')).withoutSharedEnds(input)),
    count: (before, after) =>
      run('count', { before: sideOf(before)?.bytes ?? null, after: sideOf(after)?.bytes ?? null }),
    unified: (input) => run('unified', { ...input, before: sideOf(input.before), after: sideOf(input.after) }),
    close: thread.close,
  }
}
