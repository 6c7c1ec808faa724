// A command whose states between were kept has several entries. Its card shows them as one change.
import type { CommandChanges, CommandEntries, EntrySummary } from '../../shared/timeline'
import { isSameState, type Change } from '../history/file-state'
import { listFiles } from '../history/listing'
import type { RecordedChange, Timeline } from '../history/timeline'
import { createYielder } from '../support/yielding'

type NetChange = Change & { entries: number[] }

/** From each path's first state to its last. `recorded` is oldest first. */
export async function netChangesOf(recorded: Iterable<RecordedChange>): Promise<NetChange[]> {
  const byPath = new Map<string, NetChange>()
  const yieldIfDue = createYielder()
  for (const change of recorded) {
    const { path, after, entry } = change
    const first = byPath.get(path)
    if (first) Object.assign(first, { after, movedFrom: undefined }).entries.push(entry)
    else byPath.set(path, { ...change, entries: [entry] })
    await yieldIfDue()
  }
  return [...byPath.values()].filter(
    ({ before, after, entries }) => entries.length === 1 || !isSameState(before, after),
  )
}

function revertedOf(entries: EntrySummary[]): CommandChanges['reverted'] {
  if (entries.every(({ undoneBy }) => undoneBy)) return 'wholly'
  return entries.some(({ undoneBy, isPartlyUndone }) => undoneBy ?? isPartlyUndone) ? 'partly' : undefined
}

async function filesOf(
  timeline: Timeline,
  entries: number[],
  limit: number,
): Promise<Pick<CommandChanges, 'files' | 'fileCount'>> {
  const changes = await netChangesOf(timeline.changes({ entries }))
  const entriesAt = new Map(changes.map((change) => [change.path, change.entries]))
  const listed = listFiles(changes)
  const files = listed.slice(0, limit).map((file) => ({ ...file, entries: entriesAt.get(file.path) }))
  return { files, fileCount: listed.length }
}

/** Null while it has no entry. */
export async function commandChangesOf(
  timeline: Timeline,
  of: CommandEntries,
  fileLimit: number,
): Promise<CommandChanges | null> {
  const found = 'ids' in of ? of.ids.map((id) => timeline.entry(id, 0)) : timeline.entries(of, { fileLimit: 0 })
  const entries = [...new Set(found.map(({ id }) => id))]
  const last = entries.at(-1)
  if (last === undefined) return null
  const { id, time, author, files, fileCount } = timeline.entry(last, fileLimit)
  return {
    ...{ id, time, author, entries },
    ...(entries.length === 1 ? { files, fileCount } : await filesOf(timeline, entries, fileLimit)),
    ambiguous: found.some(({ ambiguous }) => ambiguous),
    mayBeOthers: found.some((entry) => entry.author === 'outside'),
    reverted: revertedOf(found),
  }
}
