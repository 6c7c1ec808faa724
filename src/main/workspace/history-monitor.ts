import prettyBytes from 'pretty-bytes'
import type { Publish } from '../../shared/contract'
import type { HistoryStatus } from '../../shared/timeline'
import type { History } from '../history/history'
import { sizeOf } from '../history/size'
import type { ProjectSettings } from '../settings/types'
import { takeFullMark } from '../store/room'
import type { Store } from '../store/store'
import type { Sweeper } from './sweep/sweeper'
import type { Cause } from './types'

/** Keeps history under its limit and its copies sound, and tells how it is. */
export interface HistoryMonitor {
  status(): HistoryStatus
  publishStatus(): void
  /** Undefined takes the warning away. */
  warn(topic: string, warning: string | undefined): void
  keepUnderLimit(): Promise<void>
  /** Checks the copies of what a command names and, once in a turn, a round of the others. */
  checkCopiesBefore(command: Cause): Promise<void>
  checkCopiesIfDue(): Promise<void>
}

interface HistoryMonitorOptions {
  store: Store
  history: Pick<History, 'fact'>
  settings: ProjectSettings
  sweeper: Sweeper
  publish: Publish
}

const MB = 1_000_000
/** When pruning could not get under the limit, history grows by this share of it before the next try. */
const RETRY_SHARE = 0.05
const ROUND_EVERY_MS = 60_000

export function createHistoryMonitor({
  store,
  history,
  settings,
  sweeper,
  publish,
}: HistoryMonitorOptions): HistoryMonitor {
  const warnings = new Map<string, string>()
  const limit = (): number => Math.round(settings.current().historyLimitMb * MB)
  /** The last try that did not get under its limit. */
  let stuck: { size: number; limit: number } | undefined
  let pruning: Promise<void> | undefined
  let lastRound: { at: number; turn?: string } = { at: performance.now() }

  function status(): HistoryStatus {
    const [sizeBytes, limitBytes] = [sizeOf(store.db), limit()]
    const all = [...store.warnings, ...warnings.values()]
    if (stuck?.limit === limitBytes && sizeBytes > limitBytes) {
      all.push(
        `The present files and the latest turn alone take more than history's limit of ${prettyBytes(limitBytes)}, so little of the past is kept. Raise historyLimitMb in the settings.`,
      )
    }
    const setAside = Number(history.fact('set-aside') ?? 0)
    if (setAside > 0) {
      all.push(
        `The disk has no room in history for ${prettyBytes(setAside)} of changed files. Until it has, they cannot be brought back.`,
      )
    }
    return { baseline: sweeper.baseline.status, sizeBytes, limitBytes, warnings: all }
  }

  const publishStatus = (): void => publish({ type: 'timeline.status', status: status() })

  async function prune(limitBytes: number): Promise<void> {
    const before = sizeOf(store.db)
    const versions = await sweeper.prune(limitBytes).finally(() => {
      const size = sizeOf(store.db)
      stuck = size > limitBytes ? { size, limit: limitBytes } : undefined
    })
    publish({ type: 'timeline.pruned', versions, freedBytes: Math.max(before - sizeOf(store.db), 0), limitBytes })
    publishStatus()
  }

  return {
    status,
    publishStatus,
    warn(topic, warning) {
      if (warnings.get(topic) === warning) return
      if (warning) warnings.set(topic, warning)
      else warnings.delete(topic)
      publishStatus()
    },
    checkCopiesBefore({ label, turn }) {
      const hasRound = turn === undefined || turn !== lastRound.turn
      if (hasRound) lastRound = { at: performance.now(), turn }
      return sweeper.checkCopies({ command: label, hasRound })
    },
    async checkCopiesIfDue() {
      if (performance.now() - lastRound.at < ROUND_EVERY_MS) return
      lastRound.at = performance.now()
      await sweeper.checkCopies({ hasRound: true })
    },
    async keepUnderLimit() {
      if (takeFullMark(store.file)) await (pruning = sweeper.giveBackRoom().finally(() => (pruning = undefined)))
      const limitBytes = limit()
      const threshold = stuck?.limit === limitBytes ? stuck.size + limitBytes * RETRY_SHARE : limitBytes
      if (pruning || sizeOf(store.db) <= threshold) return pruning
      // A file that cannot be read may set a far higher limit, and what is pruned is gone for good.
      if (settings.problem()) return
      await (pruning = prune(limitBytes).finally(() => (pruning = undefined)))
    },
  }
}
