import type { HeadMove } from '../../../shared/git'
import type { EntrySummary } from '../../../shared/timeline'

export type Row =
  | { kind: 'day'; key: string; time: string }
  | { kind: 'turn'; key: string; title: string; entries: EntrySummary[] }
  | { kind: 'entry'; key: string; entry: EntrySummary }
  | { kind: 'move'; key: string; move: HeadMove }

/** Git keeps whole seconds, and a commit follows the changes that it holds. */
const timeOf = (event: EntrySummary | HeadMove): number => Date.parse(event.time) + ('commit' in event ? 999 : 0)

function interleaved(entries: EntrySummary[], moves: HeadMove[]): (EntrySummary | HeadMove)[] {
  const left = [...moves]
  const laterThan = (entry: EntrySummary): HeadMove[] => {
    const count = left.findIndex((move) => timeOf(move) < timeOf(entry))
    return left.splice(0, count < 0 ? left.length : count)
  }
  return [...entries.flatMap((entry) => [...laterThan(entry), entry]), ...left]
}

/**
 * Puts a heading above each day and each run of entries from one turn. The order of time is never changed, so a turn
 * that another author interrupted has two headings.
 */
export function rowsOf(newestFirst: EntrySummary[], moves: HeadMove[] = []): Row[] {
  const rows: Row[] = []
  let dayStart = Infinity
  let run: EntrySummary[] = []
  for (const entry of interleaved(newestFirst, moves)) {
    if (Date.parse(entry.time) < dayStart) {
      dayStart = new Date(entry.time).setHours(0, 0, 0, 0)
      rows.push({ kind: 'day', key: `day-${dayStart}`, time: entry.time })
      run = []
    }
    if ('commit' in entry) {
      rows.push({ kind: 'move', key: `move-${moves.length - moves.indexOf(entry)}`, move: entry })
      run = []
      continue
    }
    if (entry.turn !== run[0]?.turn) {
      run = []
      if (entry.turn) rows.push({ kind: 'turn', key: `turn-${entry.id}`, title: entry.turnTitle ?? '', entries: run })
    }
    run.push(entry)
    rows.push({ kind: 'entry', key: `entry-${entry.id}`, entry })
  }
  return rows
}
