import type { EntrySummary } from '../../../shared/timeline'

export type Row =
  | { kind: 'day'; key: string; time: string }
  | { kind: 'turn'; key: string; title: string; entries: EntrySummary[] }
  | { kind: 'entry'; key: string; entry: EntrySummary }

/**
 * Puts a heading above each day and each run of entries from one turn. The order of time is never changed, so a turn
 * that another author interrupted has two headings.
 */
export function rowsOf(newestFirst: EntrySummary[]): Row[] {
  const rows: Row[] = []
  let dayStart = Infinity
  let run: EntrySummary[] = []
  for (const entry of newestFirst) {
    if (Date.parse(entry.time) < dayStart) {
      dayStart = new Date(entry.time).setHours(0, 0, 0, 0)
      rows.push({ kind: 'day', key: `day-${dayStart}`, time: entry.time })
      run = []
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
