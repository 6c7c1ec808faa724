import { messageOf, UserError } from '../../support/errors'
import { openThread, type Thread } from '../../support/threads'
import { ClosedError } from '../queue/queue'
import { checkStamps } from '../stamp-check/check-stamps'
import sweepWorker from './sweep-worker?modulePath'
import type { SweepJobs, SweepSetup } from './sweep-worker'

export interface SweepThread {
  run: Thread<SweepJobs>['run']
  /** Ends the scan under way, and refuses all later jobs. */
  stop(): Promise<void>
  /** Ends the worker, which must be idle. A later job starts a new one. */
  rest(): Promise<void>
}

/** `youngHeapMb` bounds the memory of a worker that stays, at the cost of more collections. */
export function openSweepThread(workerData: SweepSetup, youngHeapMb?: number): SweepThread {
  const resourceLimits = { maxYoungGenerationSizeMb: youngHeapMb }
  const thread = openThread<SweepJobs>(sweepWorker, { workerData, resourceLimits }, { checkStamps })
  let hasStarted = false
  let isStopped = false

  // A worker that could not start has nothing to end, and its failure has been told already.
  const askIfStarted = (name: 'stop' | 'close'): Promise<unknown> =>
    Promise.allSettled(hasStarted ? [thread.run(name)] : [])

  return {
    run(name, ...inputs) {
      if (isStopped) return Promise.reject(new ClosedError())
      hasStarted = true
      return thread.run(name, ...inputs).catch((error: unknown) => {
        if (isStopped) throw new ClosedError()
        throw new UserError(`Stet could not bring history up to date. ${messageOf(error)}`, { cause: error })
      })
    },
    async stop() {
      isStopped = true
      await askIfStarted('stop')
    },
    async rest() {
      const closing = askIfStarted('close')
      hasStarted = false
      await closing
      await thread.close()
    },
  }
}
