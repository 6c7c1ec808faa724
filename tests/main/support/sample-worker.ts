import { writeFileSync } from 'node:fs'
import { serveThread } from '../../../src/main/support/threads'

const jobs = {
  add: (a: number, b: number) => a + b,
  reverse: ({ files }: { files: { bytes: Buffer }[] }) =>
    files.map(({ bytes }) => ({ isBuffer: Buffer.isBuffer(bytes), copies: [Buffer.from(bytes).reverse()] })),
  fail: () => Promise.reject(new Error('no luck')),
  die: () => process.exit(1),
  markExit: (file: string) => void process.on('exit', () => writeFileSync(file, 'exited')),
  spin() {
    for (;;);
  },
}
export type SampleJobs = typeof jobs
serveThread(jobs)
