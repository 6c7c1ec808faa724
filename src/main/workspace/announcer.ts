import type { Publish } from '../../shared/contract'
import type { EntrySummary } from '../../shared/timeline'
import type { Timeline } from '../history/timeline'
import { Listeners, type Unsubscribe } from '../support/listeners'
import { FILES_IN_A_SUMMARY } from './types'

export interface Announcer {
  onEntry(listener: (entry: EntrySummary) => void): Unsubscribe
  /** Tells of every entry not yet told of, also those of another process. Whether there was any. */
  announce(): boolean
}

export function createAnnouncer(timeline: Timeline, publish: Publish): Announcer {
  const listeners = new Listeners<EntrySummary>()
  let announced = timeline.latestId()
  return {
    onEntry: listeners.add,
    announce() {
      const entries = timeline.entries({ after: announced })
      announced = entries.at(-1)?.id ?? announced
      for (const entry of entries) {
        publish({ type: 'timeline.entry', entry: { ...entry, files: entry.files.slice(0, FILES_IN_A_SUMMARY) } })
        listeners.emit(entry)
      }
      return entries.length > 0
    },
  }
}
