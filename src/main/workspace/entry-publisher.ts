import type { Publish } from '../../shared/contract'
import type { EntrySummary } from '../../shared/timeline'
import type { Timeline } from '../history/timeline'
import { Listeners, type Unsubscribe } from '../support/listeners'
import { FILES_IN_A_SUMMARY } from './types'

export interface EntryPublisher {
  onEntry(listener: (entry: EntrySummary) => void): Unsubscribe
  /** Publishes every entry not yet published, also those of another process. Whether there was any. */
  publishNew(): boolean
}

export function createEntryPublisher(timeline: Timeline, publish: Publish): EntryPublisher {
  const listeners = new Listeners<EntrySummary>()
  let lastPublished = timeline.latestId()
  return {
    onEntry: listeners.add,
    publishNew() {
      const entries = timeline.entries({ after: lastPublished })
      lastPublished = entries.at(-1)?.id ?? lastPublished
      for (const entry of entries) {
        publish({ type: 'timeline.entry', entry: { ...entry, files: entry.files.slice(0, FILES_IN_A_SUMMARY) } })
        listeners.emit(entry)
      }
      return entries.length > 0
    },
  }
}
