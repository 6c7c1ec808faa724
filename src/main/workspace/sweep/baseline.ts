import { availableParallelism } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import type { HistoryStatus } from '../../../shared/timeline'
import type { History } from '../../history/history'
import { parentOf } from '../../history/project-path'
import { allEnded } from '../../support/all-ended'
import type { Queue } from '../queue/queue'
import type { BulkPlan } from './bulk-baseline'
import type { SweepThread } from './sweep-thread'

interface BaselineOptions {
  history: History
  thread: SweepThread
  helper: SweepThread
  /** The queue of sweeps. */
  sweeps: Queue
  /** Needs that queue's lock. */
  sweepNow: () => Promise<unknown>
  onProgress: () => void
}

interface UnderWay {
  saved: Promise<void>
  ready: Promise<void>
}

const PROGRESS_MS = 250
/** With fewer batches than this, storing takes too little time for a second thread or the spool to save any. */
const MANY_BATCHES = 4
/** Spooling is so much quicker that a second thread pays only from this many on. */
const VERY_MANY_BATCHES = 50
/** After a longer look, too much may have changed in the files that it saw first. */
const QUICK_LOOK_MS = 250
/** The spool waits this long, so that it does not hold up the sweep after a quick command. */
const COMMAND_FIRST_MS = 150
/** A short run still ends the baseline of a small project. A large one resumes at the next start. */
const GRACE_MS = { unsaved: 1000, saved: 5000 }

/** Stores the starting state of every covered file. After a failure, the next call that waits for it tries again. */
export class Baseline {
  status: HistoryStatus['baseline']
  /** A copy of every covered file is kept, in history or in the spool, so sweeps can tell what has changed. */
  isSaved: boolean
  readonly #options: BaselineOptions
  #underWay: UnderWay | undefined
  #isHurried = false
  #lastLookBeganAt = -Infinity
  /** `spooled` counts those that are still in the spool. */
  #paths = { total: 0, stored: 0, spooled: 0 }

  constructor(options: BaselineOptions) {
    this.#options = options
    this.isSaved = options.history.fact('baseline') !== undefined
    this.status = this.isSaved ? 'ready' : { done: 0, total: 0 }
  }

  whenReady(): Promise<void> {
    return this.status === 'ready' ? Promise.resolve() : this.#start().ready
  }

  /** For a command. True when it ended with a look at every file that is as good as a sweep made now. */
  async hurryUntilSaved(): Promise<boolean> {
    if (this.isSaved) return false
    const askedAt = performance.now()
    this.#isHurried = true
    await this.#start().saved
    return this.#lastLookBeganAt > askedAt && performance.now() - this.#lastLookBeganAt < QUICK_LOOK_MS
  }

  /** Call it before the queue changes these paths, which needs to know what history has there. */
  async unspool(paths: string[]): Promise<void> {
    const { history, sweeps, thread } = this.#options
    if (this.status === 'ready' || !history.db.get('SELECT 1 FROM spooled LIMIT 1')) return
    await sweeps.run(() => thread.run('storeSpooled', paths.map(parentOf), paths))
  }

  /** Gives one that is under way a little time to end. */
  async linger(): Promise<void> {
    if (!this.#underWay) return
    const grace = delay(GRACE_MS[this.isSaved ? 'saved' : 'unsaved'], null, { ref: false })
    await Promise.race([Promise.allSettled([this.#underWay.ready]), grace])
  }

  #start(): UnderWay {
    if (this.#underWay) return this.#underWay
    const saved = this.isSaved ? Promise.resolve() : this.#options.sweeps.run(() => this.#save())
    const ready = saved.then(() => this.#storeSpooled()).finally(() => (this.#underWay = undefined))
    // Those who wait for it hear of its failure, and someone who waits for `saved` alone need not.
    void Promise.allSettled([ready])
    return (this.#underWay = { saved, ready })
  }

  async #save(): Promise<void> {
    const { thread, sweepNow } = this.#options
    const plan = await thread.run('planBulk')
    const paths = (this.#paths = { total: plan.total, stored: 0, spooled: 0 })
    const saving = this.#saveBulk(plan).then(() => {
      this.#lastLookBeganAt = performance.now()
      return sweepNow()
    })
    const isOver = Promise.allSettled([saving]).then(() => true)
    try {
      while (!(await Promise.race([isOver, delay(PROGRESS_MS, false, { ref: false })])))
        this.#tell(paths.spooled > 0 ? 0 : await thread.run('progress'))
    } finally {
      await isOver
    }
    await saving
    if (paths.spooled === 0) await this.#end()
    this.isSaved = true
  }

  /** Two threads at most: more would keep the main thread waiting for the database. */
  async #saveBulk({ batches, bytes }: BulkPlan): Promise<void> {
    const { history, thread, helper } = this.#options
    const canSpool = batches.length >= MANY_BATCHES && history.db.hasRoomFor(bytes)
    const spools = (): boolean => canSpool && this.#isHurried
    const isShared = batches.length >= (spools() ? VERY_MANY_BATCHES : MANY_BATCHES) && availableParallelism() > 1
    const work = async (worker: SweepThread): Promise<void> => {
      for (let batch = batches.shift(); batch; batch = batches.shift()) {
        const isSpooled = spools()
        await worker.run(isSpooled ? 'spoolBulk' : 'storeBulk', batch.json)
        this.#paths[isSpooled ? 'spooled' : 'stored'] += batch.paths
      }
    }
    await allEnded([work(thread), ...(isShared ? [work(helper).finally(helper.rest)] : [])])
  }

  /** It takes the lock anew for each batch, so that sweeps get their turn. */
  async #storeSpooled(): Promise<void> {
    const { sweeps, thread } = this.#options
    if (this.status !== 'ready') await delay(COMMAND_FIRST_MS)
    while (this.status !== 'ready') {
      await sweeps.run(async () => {
        const count = await thread.run('storeNextSpooled')
        if (count === undefined) return this.#end()
        this.#paths.stored += count
        this.#paths.spooled -= count
        this.#tell()
      })
    }
  }

  /** Spooling a path is the first half of its way. `scanned` is how many paths a scan has looked at. */
  #tell(scanned = 0): void {
    const { total, stored, spooled } = this.#paths
    this.status = { done: Math.min(Math.max(stored + (spooled >> 1), scanned), total), total }
    this.#options.onProgress()
  }

  async #end(): Promise<void> {
    await this.#options.thread.run('endBaseline')
    this.status = 'ready'
    this.#options.onProgress()
  }
}
