import { serveThread } from '../../../src/main/support/threads'

const jobs = {
  add: (a: number, b: number) => a + b,
  fail: () => Promise.reject(new Error('no luck')),
  die: () => process.exit(1),
}
export type SampleJobs = typeof jobs
serveThread(jobs)
