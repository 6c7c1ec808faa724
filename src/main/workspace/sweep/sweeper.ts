import { setTimeout as delay } from 'node:timers/promises'
import type { HistoryStatus } from '../../../shared/timeline'
import type { History } from '../../history/history'
import type { Origin } from '../../history/timeline'
import { isWriteFailure } from '../../store/database'
import type { Store } from '../../store/store'
import { messageOf, UserError, type Report } from '../../support/errors'
import { openThread, type Thread } from '../../support/threads'
import { ClosedError, createQueue, type Queue } from '../queue/queue'
import type { ProjectFolders } from './ignore-rules'
import type { Scope } from './scan'
import sweepWorker from './sweep-worker?modulePath'
import type { CopyCheck, SweepJobs, SweepSetup } from './sweep-worker'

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

export function createSweeper(options: SweeperOptions): Sweeper {
  const { folders, store, history, queue, inferOrigin, onProgress, report } = options
  // Another process's baseline may rightly take minutes, so the wait has no end. But it must not look like a hang.
  const onLongWait = (): void => report('look at the files yet', new UserError(WAITING))
  const workerData: SweepSetup = { ...folders, databaseFile: store.file }
  const thread = openThread<SweepJobs>(sweepWorker, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 3 } })
  const sweeps = createQueue({ store, lockName: 'sweep', patienceMs: Infinity, onLongWait })
  let status: HistoryStatus['baseline'] = history.fact('baseline') ? 'ready' : { done: 0, total: 0 }
  let baseline: Promise<void> | undefined
  let hasStarted = false
  let isStopped = false

  const run: Thread<SweepJobs>['run'] = (name, ...inputs) => {
    if (isStopped) return Promise.reject(new ClosedError())
    hasStarted = true
    return thread.run(name, ...inputs).catch((error: unknown) => {
      if (isStopped) throw new ClosedError()
      throw new UserError(`Stet could not bring history up to date. ${messageOf(error)}`, { cause: error })
    })
  }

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
    await run('count')
    const sweeping = sweepNow({})
    const isOver = sweeping.then(() => true)
    while (!(await Promise.race([isOver, delay(PROGRESS_MS, false, { ref: false })]))) {
      const progress = await thread.run('progress')
      status = progress
      onProgress()
    }
    history.setFact('baseline', new Date().toISOString())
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
      isStopped = true
      const drained = sweeps.close()
      // A worker that could not start has nothing to stop, and its failure has been told already.
      if (hasStarted) await Promise.allSettled([thread.run('stop')])
      await drained
      if (hasStarted) await Promise.allSettled([thread.run('close')])
      await thread.close()
    },
  }
}
