import prettyBytes from 'pretty-bytes'
import type { Publish } from '../../shared/contract'
import type { HistoryStatus } from '../../shared/timeline'
import { sizeOf } from '../history/prune'
import type { ProjectSettings } from '../settings/types'
import type { Store } from '../store/store'
import type { Sweeper } from './sweep/sweeper'

/** Keeps history under its limit, and tells how it is. */
export interface HistoryMonitor {
  status(): HistoryStatus
  publishStatus(): void
  /** Undefined takes the warning away. */
  warn(topic: string, warning: string | undefined): void
  keepUnderLimit(): Promise<void>
}

interface HistoryMonitorOptions {
  store: Store
  settings: ProjectSettings
  sweeper: Sweeper
  publish: Publish
}

const MB = 1_000_000
/** When pruning could not get under the limit, history grows by this share of it before the next try. */
const RETRY_SHARE = 0.05

export function createHistoryMonitor({ store, settings, sweeper, publish }: HistoryMonitorOptions): HistoryMonitor {
  const warnings = new Map<string, string>()
  const limit = (): number => Math.round(settings.current().historyLimitMb * MB)
  /** The last try that did not get under its limit. */
  let stuck: { size: number; limit: number } | undefined
  let pruning: Promise<void> | undefined

  function status(): HistoryStatus {
    const [sizeBytes, limitBytes] = [sizeOf(store.db), limit()]
    const all = [...store.warnings, ...warnings.values()]
    if (stuck?.limit === limitBytes && sizeBytes > limitBytes) {
      all.push(
        `The present files and the latest change alone take more than history's limit of ${prettyBytes(limitBytes)}, so little of the past is kept. Raise historyLimitMb in the settings.`,
      )
    }
    return { baseline: sweeper.baselineStatus(), sizeBytes, limitBytes, warnings: all }
  }

  const publishStatus = (): void => publish({ type: 'timeline.status', status: status() })

  async function prune(limitBytes: number): Promise<void> {
    try {
      await sweeper.prune(limitBytes)
    } finally {
      const size = sizeOf(store.db)
      stuck = size > limitBytes ? { size, limit: limitBytes } : undefined
    }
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
    async keepUnderLimit() {
      const limitBytes = limit()
      const threshold = stuck?.limit === limitBytes ? stuck.size + limitBytes * RETRY_SHARE : limitBytes
      if (pruning || sizeOf(store.db) <= threshold) return pruning
      // A file that cannot be read may set a far higher limit, and what is pruned is gone for good.
      if (settings.problem()) return
      await (pruning = prune(limitBytes).finally(() => (pruning = undefined)))
      publish({ type: 'timeline.pruned' })
      publishStatus()
    },
  }
}
