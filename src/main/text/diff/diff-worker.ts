import { serveThread } from '../../support/threads'
import { withBuffers } from './crossing'
import { budgetOf } from './edits'
import { runJob, type JobInput, type JobName } from './jobs'

const jobs = {
  run: (name: JobName, input: JobInput<JobName>, milliseconds: number): unknown =>
    runJob(name, withBuffers(input), budgetOf(milliseconds)),
}
export type DiffWorkerJobs = typeof jobs
serveThread(jobs)
