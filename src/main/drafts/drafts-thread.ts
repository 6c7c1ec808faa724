import { UserError } from '../support/errors'
import { openThread } from '../support/threads'
import draftsWorker from './drafts-worker?modulePath'
import type { DraftJobs, DraftsSetup, Outcome } from './drafts-worker'

export type RunJob = <Name extends keyof DraftJobs>(
  name: Name,
  ...inputs: Parameters<DraftJobs[Name]>
) => Promise<Awaited<ReturnType<DraftJobs[Name]>>>

export interface DraftsThread {
  run: RunJob
  close(): Promise<void>
}

const FULL_DISK = ['ENOSPC', 'EDQUOT', 'EFBIG']

/** The worker that does all of the drafts' work on files. `place` is named when the disk is full. */
export function openDraftsThread(workerData: DraftsSetup, place: string): DraftsThread {
  const thread = openThread<{ attempt(name: string, inputs: unknown[]): Outcome<unknown> }>(draftsWorker, {
    workerData,
  })
  let hasStarted = false

  const run: RunJob = async (name, ...inputs) => {
    hasStarted = true
    const outcome = await thread.run('attempt', name, inputs)
    if ('value' in outcome) return outcome.value as never
    const { message, code = '', isForUser } = outcome.failure
    if (isForUser) throw new UserError(message)
    if (!FULL_DISK.includes(code)) throw new UserError(`Stet could not work in the draft's folder: ${message}`)
    throw new UserError(
      `There is no room for the draft's files in ${place}. Make room on that disk, then try again. The project and the draft's changes are safe.`,
    )
  }

  return {
    run,
    async close() {
      if (hasStarted) await run('end').finally(thread.close)
    },
  }
}
