import pLimit from 'p-limit'
import { waitForLock } from '../../store/lock'
import { useReserveIfFull } from '../../store/reserve'
import type { Store } from '../../store/store'
import { UserError } from '../../support/errors'

/** Runs jobs one at a time, also across processes. */
export interface Queue {
  run<Result>(job: () => Promise<Result>): Promise<Result>
  /** Lets the job under way end, and refuses all others. */
  close(): Promise<void>
}

export class ClosedError extends UserError {
  constructor() {
    super('The project was closed.')
  }
}

interface QueueOptions {
  store: Store
  lockName: string
  /** How long to wait for another process. */
  patienceMs: number
  /** Called once for a job that has waited long for another process, and goes on waiting. */
  onLongWait?: () => void
  /** Runs under the lock before each job. */
  prepare?: () => Promise<void>
}

const LONG_WAIT_MS = 10_000

export function createQueue({ store, lockName, patienceMs, onLongWait, prepare }: QueueOptions): Queue {
  const oneAtATime = pLimit(1)
  let isClosed = false

  async function runLocked<Result>(job: () => Promise<Result>): Promise<Result> {
    useReserveIfFull(store.home)
    const deadline = Date.now() + patienceMs
    const telling = onLongWait && setTimeout(onLongWait, LONG_WAIT_MS)
    const lock = await waitForLock(
      () => (isClosed ? undefined : store.tryLock(lockName)),
      () => isClosed || Date.now() > deadline,
    ).finally(() => clearTimeout(telling))
    if (!lock && isClosed) throw new ClosedError()
    if (!lock) throw new UserError('Another Stet process is holding this project. Resume or end it, then try again.')
    try {
      await prepare?.()
      return await job()
    } finally {
      lock.release()
    }
  }

  return {
    run: (job) => oneAtATime(() => runLocked(job)),
    close() {
      isClosed = true
      return oneAtATime(() => undefined)
    },
  }
}
