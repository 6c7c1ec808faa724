import type { EntrySummary } from '../../shared/timeline'
import { useCommand, useCoreEvent } from '../ui'

/** An entry with only its first few files, kept up to date. */
export function useEntrySummary(id: number | undefined): { entry?: EntrySummary; error?: string } {
  const { data, error, reload } = useCommand('timeline.entry', id === undefined ? null : { id, isBrief: true })
  useCoreEvent('timeline.pruned', reload)
  useCoreEvent('timeline.entry', ({ entry }) => {
    const hasGrown = id !== undefined && (entry.firstId ?? Infinity) <= id && id < entry.id
    if (entry.author === 'rewind' || hasGrown) reload()
  })
  return { entry: data, error }
}
