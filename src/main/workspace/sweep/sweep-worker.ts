import { setImmediate as nextTurn } from 'node:timers/promises'
import { workerData } from 'node:worker_threads'
import type { Change } from '../../history/file-state'
import { appendOrGrow } from '../../history/growing-entry'
import { openHistory } from '../../history/history'
import { dropUnused, latestContentOf, prune } from '../../history/prune'
import type { Origin } from '../../history/timeline'
import { openDatabase } from '../../store/database'
import { serveThread } from '../../support/threads'
import { hasOpenIntent, queueMark } from '../queue/intents'
import type { StampCheckJobs } from '../stamp-check/check-stamps'
import { StampChecker } from '../stamp-check/stamp-checker'
import { readerOf, secureNamed, secureNextRound } from '../stored-copies'
import { planBulk, readBulk, storeBulk, type BulkPlan } from './bulk-baseline'
import type { ProjectFolders } from './ignore-rules'
import { Scan, type ScanResult, type Scope } from './scan'
import { Spool } from './spool'
import { deletedIgnoredFolders, markFromUncovered } from './uncovered'
import { Walker } from './walker'

export interface SweepSetup extends ProjectFolders {
  databaseFile: string
}

export interface CopyCheck {
  /** A command that is about to run. */
  command?: string
  hasRound: boolean
}

export type SweepJobs = {
  /** Stores first what another process has left in the spool. Starts `progress` over. */
  planBulk(): Promise<BulkPlan>
  storeBulk(batch: string): Promise<void>
  spoolBulk(batch: string): void
  storeSpooled: Spool['store']
  storeNextSpooled: Spool['storeNext']
  /** The number of paths that scans have looked at. */
  progress(): number
  endBaseline(): void
  /** Whether there is something to commit. */
  scan(scope: Scope): Promise<boolean>
  /** Needs the queue's lock. Gives the paths of the new entry. */
  commit(origin: Origin): Promise<string[]>
  /** Gives the number of contents that were given up. */
  prune(limitBytes: number): Promise<number>
  giveBackRoom(): Promise<void>
  checkCopies(check: CopyCheck): Promise<void>
  /** Ends a scan early. What it has stored stays. */
  stop(): void
  close(): void
}

function createJobs(setup: SweepSetup): SweepJobs {
  const history = openHistory(openDatabase(setup.databaseFile), readerOf(setup))
  const { db, tree } = history
  const project = { root: setup.root, history }
  const checker = new StampChecker((order) => main.checkStamps(order))
  const walker = new Walker(setup, { checker })
  const spool = new Spool(project, setup.databaseFile)
  const stopping = new AbortController()
  let listed = 0
  let pending: { result: ScanResult; scope: Scope; mark: string; startedAt: number } | undefined
  /** The latest content before the first scan that has not ended well. */
  let beforeFailure: number | undefined

  async function find(scope: Scope): Promise<ScanResult> {
    const onListed = (count: number): void => void (listed += count)
    beforeFailure ??= latestContentOf(db)
    const result = await new Scan(project, spool, scope, { signal: stopping.signal, onListed }).run(walker)
    beforeFailure = undefined
    history.contents.forgetRecent()
    return result
  }

  function noteSwept({ paths, postponed = [] }: Scope, startedAt: number): void {
    if (!paths && postponed.length === 0) history.setFact('swept', String(startedAt))
  }

  /** A build removes and remakes its folder, so that alone is left for the next full sweep to find. */
  function changesOf(result: ScanResult, scope: Scope): Change[] {
    const folders = deletedIgnoredFolders(project, result)
    if (scope.paths && result.changes.length === 0) {
      for (const { path } of folders) result.rows.delete(path)
      return []
    }
    return markFromUncovered(project, [...result.changes, ...folders], Number(history.fact('swept') ?? 0))
  }

  return {
    async planBulk() {
      listed = 0
      while ((await spool.storeNext()) !== undefined) await nextTurn(undefined, { signal: stopping.signal })
      return planBulk(project, walker, stopping.signal)
    },
    storeBulk: (batch) => storeBulk(project, readBulk(project.root, batch)),
    spoolBulk: (batch) => spool.add(batch),
    storeSpooled: (folders, tops) => spool.store(folders, tops),
    storeNextSpooled: () => spool.storeNext(),
    progress: () => listed,
    endBaseline: () =>
      db.transaction(() => {
        tree.forgetStrayFolders()
        history.setFact('baseline', new Date().toISOString())
      }),

    async scan(scope) {
      const [mark, startedAt] = [queueMark(db), Date.now()]
      const result = await find(scope)
      pending = { result, scope, mark, startedAt }
      const isDue = result.rows.size + result.lostFolders.length > 0 || hasOpenIntent(db)
      if (!isDue) noteSwept(scope, startedAt)
      return isDue
    },

    async commit(origin) {
      if (!pending) throw new Error('There is no scan to commit.')
      const { scope, mark, startedAt } = pending
      let { result } = pending
      pending = undefined
      // What the scan saw may have been the queue's own work.
      if (queueMark(db) !== mark) result = await find({ ...scope, paths: [...result.rows.keys()] })

      const changes = changesOf(result, scope)
      db.transaction(() => {
        noteSwept(scope, startedAt)
        tree.put([...result.rows.values()])
        tree.markKnown(result.newFolders.map((folder) => [folder, null]))
        for (const folder of result.lostFolders) tree.forget(folder)
        if (changes.length > 0) appendOrGrow(history, origin, changes)
      })
      return changes.map(({ path }) => path)
    },

    prune: (limitBytes) => prune(db, limitBytes),
    giveBackRoom() {
      history.contents.forgetRecent()
      return dropUnused(db, beforeFailure ?? latestContentOf(db))
    },
    async checkCopies({ command, hasRound }) {
      if (command) await secureNamed(project, command)
      if (hasRound) await secureNextRound(project)
    },
    stop: () => stopping.abort(),
    close: () => db.close(),
  }
}

const main = serveThread<StampCheckJobs>(createJobs(workerData as SweepSetup))
