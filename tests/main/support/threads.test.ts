import { expect, onTestFinished, test } from 'vitest'
import { openThread } from '../../../src/main/support/threads'
import type { SampleJobs } from './sample-worker'
import workerPath from './sample-worker?modulePath'

test('a thread runs jobs, passes on their errors, and starts again after it dies', async () => {
  const thread = openThread<SampleJobs>(workerPath)
  onTestFinished(thread.close)
  expect(await thread.run('add', 1, 2)).toBe(3)
  await expect(thread.run('fail')).rejects.toThrow('no luck')
  await expect(thread.run('die')).rejects.toThrow('ended before its job was done')
  expect(await thread.run('add', 2, 2)).toBe(4)
})
