import { asBuffer, serveThread } from '../../support/threads'
import { TEXT_JOBS } from './text-jobs'

serveThread({
  run: (name: keyof typeof TEXT_JOBS, job: { bytes: Uint8Array }) =>
    TEXT_JOBS[name]({ ...job, bytes: asBuffer(job.bytes) } as never),
})
