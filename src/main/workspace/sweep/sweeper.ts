import { availableParallelism } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import type { HistoryStatus } from '../../../shared/timeline'
import type { History } from '../../history/history'
import type { Origin } from '../../history/timeline'
import { isWriteFailure } from '../../store/database'
import type { Store } from '../../store/store'
import { UserError, type Report } from '../../support/errors'
import { createQueue, type Queue } from '../queue/queue'
import type { ProjectFolders } from './ignore-rules'
import type { Scope } from './scan'
import { createShares } from './shares'
import { openSweepThread } from './sweep-thread'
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
/** From this many paths on, a second thread saves more of the baseline's time than its start costs. */
const SHARED_FROM_PATHS = 2000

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

  async function takeBaseline(): Promise<void> {
    const total = await run('count')
    const isShared = total >= SHARED_FROM_PATHS && availableParallelism() > 1 && !history.tree.isKnown('')
    const [share, helpersShare] = isShared ? createShares() : []
    const parts = [sweepNow({ share }), ...(helpersShare ? [helper.run('help', helpersShare)] : [])]
    const isOver = Promise.allSettled(parts).then(() => true)
    try {
      while (!(await Promise.race([isOver, delay(PROGRESS_MS, false, { ref: false })]))) {
        const done = (await run('progress')) + (isShared ? await helper.run('progress') : 0)
        status = { done: Math.min(done, total), total }
        onProgress()
      }
    } finally {
      await isOver
      await helper.rest()
    }
    await Promise.all(parts)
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
