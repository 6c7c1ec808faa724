import { availableParallelism } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import type { HistoryStatus } from '../../../shared/timeline'
import type { History } from '../../history/history'
import type { Origin } from '../../history/timeline'
import { isWriteFailure } from '../../store/database'
import type { Store } from '../../store/store'
import { allEnded } from '../../support/all-ended'
import { UserError, type Report } from '../../support/errors'
import { createQueue, type Queue } from '../queue/queue'
import type { BulkPlan } from './bulk-baseline'
import type { ProjectFolders } from './ignore-rules'
import type { Scope } from './scan'
import { openSweepThread, type SweepThread } from './sweep-thread'
import type { CopyCheck, SweepSetup } from './sweep-worker'

export interface Sweeper {
  /** Records how the disk differs from history, and gives the paths of the new entry. */
  sweep(scope?: Scope): Promise<string[]>
  /** Takes the baseline, unless it is there or under way. After a failure the next call tries again. */
  baseline(): Promise<void>
  baselineStatus(): HistoryStatus['baseline']
  /** Gives the number of contents that were given up. */
  prune(limitBytes: number): Promise<number>
  /** Removes what a write that ran out of room left behind. */
  giveBackRoom(): Promise<void>
  /** Mends damaged copies of the present files while the disk still has them. */
  checkCopies(check: CopyCheck): Promise<void>
  close(): Promise<void>
}

interface SweeperOptions {
  folders: ProjectFolders
  store: Store
  history: History
  /** The queue of changes. */
  queue: Queue
  inferOrigin: () => Origin
  onProgress: () => void
  report: Report
}

const WAITING = 'It is waiting for another Stet process on this project. If that one is suspended, resume or end it.'
const PROGRESS_MS = 250
/** A small project gets its whole baseline even from the shortest run. A large one resumes at the next start. */
const BASELINE_GRACE_MS = 1000
/** From this many batches on, a second thread saves more of the baseline's time than its start costs. */
const SHARED_FROM_BATCHES = 4

export function createSweeper(options: SweeperOptions): Sweeper {
  const { folders, store, history, queue, inferOrigin, onProgress, report } = options
  // Another process's baseline may rightly take minutes, so the wait has no end. But it must not look like a hang.
  const onLongWait = (): void => report('look at the files yet', new UserError(WAITING))
  const workerData: SweepSetup = { ...folders, databaseFile: store.file }
  const [thread, helper] = [openSweepThread(workerData, 3), openSweepThread(workerData)]
  const sweeps = createQueue({ store, lockName: 'sweep', patienceMs: Infinity, onLongWait })
  let status: HistoryStatus['baseline'] = history.fact('baseline') ? 'ready' : { done: 0, total: 0 }
  let baseline: Promise<void> | undefined
  const { run } = thread

  async function sweepNow(scope: Scope): Promise<string[]> {
    return (await run('scan', scope)) ? queue.run(() => run('commit', inferOrigin())) : []
  }

  async function sweepAsRoomAllows(scope: Scope): Promise<string[]> {
    try {
      return await sweepNow(scope)
    } catch (error) {
      if (!isWriteFailure(error)) throw error
      await queue.run(() => run('giveBackRoom'))
      return sweepNow({ ...scope, isShortOfRoom: true })
    }
  }

  /** Two threads at most: more would keep the main thread waiting for the database. */
  async function storeBulk({ batches }: BulkPlan, onStored: (paths: number) => void): Promise<void> {
    const isShared = batches.length >= SHARED_FROM_BATCHES && availableParallelism() > 1
    async function work(worker: SweepThread): Promise<void> {
      for (let batch = batches.shift(); batch; batch = batches.shift()) {
        await worker.run('storeBulk', batch.json)
        onStored(batch.paths)
      }
    }
    await allEnded([work(thread), ...(isShared ? [work(helper).finally(helper.rest)] : [])])
  }

  async function takeBaseline(): Promise<void> {
    const plan = await run('planBulk')
    const { total } = plan
    let stored = 0
    const storing = storeBulk(plan, (paths) => (stored += paths)).then(() => sweepNow({}))
    const isOver = Promise.allSettled([storing]).then(() => true)
    try {
      while (!(await Promise.race([isOver, delay(PROGRESS_MS, false, { ref: false })]))) {
        status = { done: Math.min(Math.max(stored, await run('progress')), total), total }
        onProgress()
      }
    } finally {
      await isOver
    }
    await storing
    await run('endBaseline')
    status = 'ready'
    onProgress()
  }

  return {
    sweep: (scope = {}) => sweeps.run(() => sweepAsRoomAllows(scope)),
    baseline() {
      if (status === 'ready') return Promise.resolve()
      return (baseline ??= sweeps.run(takeBaseline).finally(() => (baseline = undefined)))
    },
    baselineStatus: () => status,
    prune: (limitBytes) => sweeps.run(() => queue.run(() => run('prune', limitBytes))),
    giveBackRoom: () => sweeps.run(() => queue.run(() => run('giveBackRoom'))),
    checkCopies: (check) => sweeps.run(() => run('checkCopies', check)),
    async close() {
      if (baseline) await Promise.race([Promise.allSettled([baseline]), delay(BASELINE_GRACE_MS, null, { ref: false })])
      const drained = sweeps.close()
      await Promise.all([thread.stop(), helper.stop()])
      await drained
      await thread.rest()
    },
  }
}
