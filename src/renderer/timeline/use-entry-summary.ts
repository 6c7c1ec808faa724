import type { EntrySummary } from '../../shared/timeline'
import { useCommand, useCoreEvent } from '../ui'

/** An entry with only its first few files, kept up to date. */
export function useEntrySummary(id: number | undefined): { entry?: EntrySummary; error?: string } {
  const { data, error, reload } = useCommand('timeline.list', id === undefined ? null : { before: id + 1, limit: 1 })
  useCoreEvent('timeline.pruned', reload)
  useCoreEvent('timeline.entry', ({ entry }) => entry.author === 'rewind' && reload())
  return { entry: data?.entries.find((entry) => entry.id === id), error }
}
