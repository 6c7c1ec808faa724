import { serveThread } from '../../support/threads'
import { runJob, type JobInput, type JobName } from './jobs'

const jobs = {
  /** The time runs from here, not from when the job was queued. */
  run: (name: JobName, input: JobInput<JobName>, milliseconds: number): unknown =>
    runJob(name, input, milliseconds).output,
}
export type DiffWorkerJobs = typeof jobs
serveThread(jobs)
