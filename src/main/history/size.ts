import type { Database } from '../store/database'

/** A row's hash, twice as it is indexed, and SQLite's headers. */
const ROW_BYTES = 80

/** SQL for what a row of each table takes. */
export const BYTES_OF = {
  contents: (row: string): string => `${ROW_BYTES} + coalesce(length(${row}.data), length(${row}.chunks), 0)`,
  chunks: (row: string): string => `${ROW_BYTES} + length(${row}.data)`,
}

const triggersOn = ([table, bytesOf]: [string, (row: string) => string]): string =>
  Object.entries({
    insert: `+ (${bytesOf('new')})`,
    delete: `- (${bytesOf('old')})`,
    update: `+ (${bytesOf('new')}) - (${bytesOf('old')})`,
  })
    .map(
      ([event, change]) => `CREATE TRIGGER IF NOT EXISTS ${table}_${event} AFTER ${event} ON ${table}
        BEGIN UPDATE history_size SET bytes = bytes ${change}; END;`,
    )
    .join('\n')

/** The file's size would count conversations too, and adding up the rows is slow, so triggers keep the sum. */
export function keepCountOfSize(db: Database): void {
  if (db.get("SELECT 1 FROM sqlite_schema WHERE name = 'chunks_update'")) return
  const sums = Object.entries(BYTES_OF).map(([table, bytesOf]) => `(SELECT total(${bytesOf(table)}) FROM ${table})`)
  db.transaction(() =>
    db.exec(`
      CREATE TABLE IF NOT EXISTS history_size (id INTEGER PRIMARY KEY, bytes INTEGER NOT NULL);
      INSERT OR REPLACE INTO history_size VALUES (1, ${sums.join(' + ')});
      ${Object.entries(BYTES_OF).map(triggersOn).join('\n')}`),
  )
}

/** What the stored contents take. */
export const sizeOf = (db: Database): number => db.get<{ bytes: number }>('SELECT bytes FROM history_size')?.bytes ?? 0
