import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { openThread, withThread, type Thread } from '../../../src/main/support/threads'
import { scratch } from '../../support/fixtures'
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

test('a worker that is closed exits by itself, and is cut off only if it does not listen', async () => {
  const thread = openThread<SampleJobs>(workerPath)
  const mark = join(scratch().root, 'mark')
  await thread.run('markExit', mark)
  await thread.close()
  expect(readFileSync(mark, 'utf8')).toBe('exited')

  await thread.run('add', 1, 1)
  const spinning = expect(thread.run('spin')).rejects.toThrow('ended before')
  await setImmediate()
  await thread.close()
  await spinning
})

test.each([0, 10, 5_000_000])('a Buffer of %i bytes crosses both ways inside arrays and objects', async (size) => {
  const bytes = randomBytes(size)
  const [{ isBuffer, copies }] = await withThread(workerPath, (thread: Thread<SampleJobs>) =>
    thread.run('reverse', { files: [{ bytes }] }),
  )
  expect(isBuffer).toBe(true)
  expect(copies[0].buffer).toBeInstanceOf(ArrayBuffer)
  expect(copies[0].equals(bytes.reverse())).toBe(true)
})
