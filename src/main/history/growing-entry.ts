// A command's changes are found over several sweeps. They make one entry, unless that would drop a state that was seen.
import { isSameState, type Change, type FileState } from './file-state'
import type { History } from './history'
import type { Origin } from './timeline'

const holdsContent = (state: FileState): boolean =>
  state !== null && state.kind !== 'folder' && !(state.kind === 'file' && state.size === 0)

/** Undefined where the two cannot be one. */
function joined(earlier: Change[], later: Change[]): Change[] | undefined {
  const byPath = new Map(earlier.map((change) => [change.path, change]))
  for (const change of later) {
    const first = byPath.get(change.path)
    if (first && holdsContent(first.after)) return undefined
    if (!first) byPath.set(change.path, change)
    else if (isSameState(first.before, change.after)) byPath.delete(change.path)
    else byPath.set(change.path, { ...change, before: first.before, ignored: first.ignored && change.ignored })
  }
  return byPath.size > 0 ? [...byPath.values()] : undefined
}

/** An entry that grows gets a new id, so whoever goes by the latest id sees that it has. Call it in a transaction. */
export function appendOrGrow({ db, timeline }: History, origin: Origin, changes: Change[]): void {
  const last = db.get<{ id: number; head: string | null }>(
    `SELECT id, head FROM entries WHERE id = (SELECT max(id) FROM entries)
     AND run = ? AND label = ? AND conversation IS ? AND NOT pruned`,
    [origin.author === 'outside' ? null : (origin.run ?? null), origin.label, origin.conversation ?? null],
  )
  const all = last && joined([...timeline.changes({ entries: [last.id] })], changes)
  if (!last || !all) return void timeline.append(origin, changes)
  timeline.append({ ...origin, head: last.head ?? undefined }, all)
  db.run('DELETE FROM changes WHERE entry = ?', [last.id])
  db.run('DELETE FROM entries WHERE id = ?', [last.id])
}
