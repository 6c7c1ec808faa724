import { setImmediate as yieldToOthers } from 'node:timers/promises'
import type { Database } from '../../store/store'
import { MessageLog, type LogRecord } from '../../agent/message-log'

const PAGE_RECORDS = 200

/** The position that the next record will get. */
export function logEnd(db: Database, id: string): number {
  const sql = 'SELECT max(position) AS last FROM conversation_log WHERE conversation = ?'
  return (db.get<{ last: number | null }>(sql, [id])?.last ?? -1) + 1
}

/** The log since its last start. What is appended to it is stored. */
export async function loadLog(db: Database, id: string): Promise<MessageLog> {
  const start = "SELECT max(position) AS start FROM conversation_log WHERE conversation = ? AND kind = 'start'"
  const page = 'SELECT record FROM conversation_log WHERE conversation = ? AND position >= ? ORDER BY position LIMIT ?'
  const first = db.get<{ start: number | null }>(start, [id])?.start ?? 0
  const records: LogRecord[] = []
  for (;;) {
    const rows = db.all<{ record: string }>(page, [id, first + records.length, PAGE_RECORDS])
    records.push(...rows.map(({ record }) => JSON.parse(record) as LogRecord))
    if (rows.length < PAGE_RECORDS) break
    await yieldToOthers()
  }
  return new MessageLog(records, (record, alongside) =>
    db.transaction(() => {
      const values = [id, logEnd(db, id), record.kind, JSON.stringify(record)]
      db.run('INSERT INTO conversation_log (conversation, position, kind, record) VALUES (?, ?, ?, ?)', values)
      alongside?.()
    }),
  )
}

export function copyLog(db: Database, id: string, copy: string): void {
  db.run('INSERT INTO conversation_log SELECT ?, position, kind, record FROM conversation_log WHERE conversation = ?', [
    copy,
    id,
  ])
}

/** Cutting off the tail leaves every thinking block before it valid. */
export function cutLog(db: Database, id: string, position: number): void {
  db.run('DELETE FROM conversation_log WHERE conversation = ? AND position >= ?', [id, position])
}
