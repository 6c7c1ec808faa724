import { serveThread } from '../../support/threads'
import { forSending, receivedInWorker } from './crossing'
import { budgetOf } from './edits'
import { runJob, type JobInput, type JobName } from './jobs'

const jobs = {
  run: async (name: JobName, input: JobInput<JobName>, milliseconds: number): Promise<unknown> =>
    forSending(runJob(name, await receivedInWorker(input), budgetOf(milliseconds))),
}
export type DiffWorkerJobs = typeof jobs
serveThread(jobs)
