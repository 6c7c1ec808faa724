import { setImmediate as nextTurn } from 'node:timers/promises'
import type { History } from '../../history/history'
import type { Origin } from '../../history/timeline'
import { isWriteFailure } from '../../store/database'
import type { Store } from '../../store/store'
import { allEnded } from '../../support/all-ended'
import { UserError, type Report } from '../../support/errors'
import { readHead } from '../git-head'
import { createQueue, type Queue } from '../queue/queue'
import { Baseline } from './baseline'
import type { ProjectFolders } from './ignore-rules'
import type { Scope } from './scan'
import { openSweepThread } from './sweep-thread'
import type { CopyCheck, SweepSetup } from './sweep-worker'

export interface Sweeper {
  /** Records how the disk differs from history, and gives the paths of the new entry. */
  sweep(scope?: Scope): Promise<string[]>
  baseline: Baseline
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

export function createSweeper(options: SweeperOptions): Sweeper {
  const { folders, store, history, queue, inferOrigin, onProgress, report } = options
  // Another process's baseline may rightly take minutes, so the wait has no end. But it must not look like a hang.
  const onLongWait = (): void => report('look at the files yet', new UserError(WAITING))
  const workerData: SweepSetup = { ...folders, databaseFile: store.file }
  const [thread, helper] = [openSweepThread(workerData, 3), openSweepThread(workerData)]
  const sweeps = createQueue({ store, lockName: 'sweep', patienceMs: Infinity, onLongWait })
  const baseline = new Baseline({ history, thread, helper, sweeps, sweepNow: () => sweepNow({}), onProgress })
  const { run } = thread

  async function sweepNow(scope: Scope): Promise<string[]> {
    const [scanning, reading] = [run('scan', scope), nextTurn().then(() => readHead(folders.root))]
    await allEnded([scanning, reading])
    // A command that moves HEAD and changes files is taken back to before both.
    const [head, headNow] = [history.fact('head'), await reading]
    if (head !== headNow) history.setFact('head', headNow)
    return (await scanning) ? queue.run(() => run('commit', { ...inferOrigin(), head })) : []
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

  return {
    sweep: (scope = {}) => sweeps.run(() => sweepAsRoomAllows(scope)),
    baseline,
    prune: (limitBytes) => sweeps.run(() => queue.run(() => run('prune', limitBytes))),
    giveBackRoom: () => sweeps.run(() => queue.run(() => run('giveBackRoom'))),
    checkCopies: (check) => sweeps.run(() => run('checkCopies', check)),
    async close() {
      await baseline.linger()
      const drained = sweeps.close()
      await Promise.all([thread.stop(), helper.stop()])
      await drained
      await thread.rest()
    },
  }
}
