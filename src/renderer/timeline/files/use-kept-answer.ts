import { useEffect, useMemo } from 'react'
import type { CommandInput, CommandOutput } from '../../../shared/contract'
import type { EntrySummary } from '../../../shared/timeline'
import { useCommand, type Loaded } from '../../ui'

const MOST_KEPT = 60

/** Oldest first. */
const kept = new Map<string, unknown>()

/** What an entry changed never changes, so a row that is scrolled back to has it at once, and with it its old height. */
export function useKeptAnswer<Name extends 'timeline.counts' | 'timeline.diff'>(
  entry: Pick<EntrySummary, 'time'>,
  name: Name,
  input: CommandInput<Name> | null,
): Loaded<CommandOutput<Name>> {
  // The time tells apart entries of the same number in different projects.
  const key = JSON.stringify([entry.time, name, input])
  const known = useMemo(() => kept.get(key) as CommandOutput<Name> | undefined, [key])
  const loaded = useCommand(name, known ? null : input)
  useEffect(() => {
    if (loaded.loading || !loaded.data) return
    kept.set(key, loaded.data)
    for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(oldest)
  }, [key, loaded.loading, loaded.data])
  return known ? { ...loaded, data: known } : loaded
}
