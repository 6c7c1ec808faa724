// Runs work on text where it is done soonest without holding up the main thread.
import { withThread, type Thread } from '../../support/threads'
import type { EditJob, EditOutcome } from '../../text/edit/apply-edits'
import { encodingOf, UTF8 } from '../../text/encoding'
import { CR } from '../../text/folded'
import type { Page, PageJob } from '../../text/read-lines'
import type { TEXT_JOBS } from './text-jobs'
import workerPath from './text-worker?modulePath'

type Jobs = typeof TEXT_JOBS

const SMALL_FILE_BYTES = 256 * 1024
const SMALL_EDIT_CHARACTERS = 16 * 1024
/** Each edit passes over the file once, and one that may have a match at every byte costs as much as many. */
const REPLACE_ALL_PASSES = 16
const SMALL_WORK_BYTES = 1024 * 1024
const SEARCHABLE_BYTES = 16 * 1024 * 1024

const loadJobs = async (): Promise<Jobs> => (await import('./text-jobs')).TEXT_JOBS

const inWorker = <Name extends keyof Jobs>(
  name: Name,
  ...job: Parameters<Jobs[Name]>
): Promise<Awaited<ReturnType<Jobs[Name]>>> =>
  withThread(workerPath, (thread: Thread<Jobs>) => thread.run(name, ...job))

export async function runTextJob<Name extends keyof Jobs>(
  name: Name,
  ...job: Parameters<Jobs[Name]>
): Promise<ReturnType<Jobs[Name]>> {
  if (job[0].bytes.length > SMALL_FILE_BYTES) return inWorker(name, ...job)
  return (await loadJobs())[name](job[0] as never) as ReturnType<Jobs[Name]>
}

/** Its bytes are its text view, so a search needs no decoding and no copy. */
const isSearchable = ({ bytes, encoding }: { bytes: Buffer; encoding?: string }): boolean =>
  bytes.length <= SEARCHABLE_BYTES && encodingOf(bytes, encoding).name === UTF8 && !bytes.includes(CR)

export const runReadLines = async (job: PageJob): Promise<Page> =>
  isSearchable(job) ? (await loadJobs()).readLines(job) : runTextJob('readLines', job)

export async function runEdits(job: EditJob): Promise<EditOutcome> {
  const characters = job.edits.reduce((sum, { oldText, newText }) => sum + oldText.length + newText.length, 0)
  if (characters > SMALL_EDIT_CHARACTERS) return inWorker('applyEdits', job)
  const passes = job.edits.reduce((sum, { all }) => sum + (all ? REPLACE_ALL_PASSES : 1), 0)
  if (passes > 1 && passes * job.bytes.length > SMALL_WORK_BYTES) return inWorker('applyEdits', job)
  const isPlainEdit = job.edits.length === 1 && job.edits.every(({ oldText, all }) => oldText !== '' && !all)
  if (job.bytes.length > SMALL_FILE_BYTES && isPlainEdit && isSearchable(job)) {
    const outcome = (await loadJobs()).applyEdits({ ...job, exactOnly: true })
    if (outcome.fault?.kind !== 'not-found') return outcome
  }
  return runTextJob('applyEdits', job)
}
