import type { Database } from '../store/store'

/** What an agent is yet to hear of decisions that none of its calls waited for. */
export interface Notices {
  add(conversation: string, text: string): void
  take(conversation: string): string[]
}

export function openNotices(db: Database): Notices {
  db.exec(`CREATE TABLE IF NOT EXISTS review_notices (
    id INTEGER PRIMARY KEY, conversation TEXT NOT NULL, json TEXT NOT NULL)`)
  return {
    add: (conversation, text) =>
      void db.run('INSERT INTO review_notices (conversation, json) VALUES (?, ?)', [conversation, JSON.stringify(text)]),
    take(conversation) {
      const query = 'SELECT id, json FROM review_notices WHERE conversation = ? ORDER BY id'
      const rows = db.all<{ id: number; json: string }>(query, [conversation])
      const last = rows.at(-1)
      if (last) db.run('DELETE FROM review_notices WHERE conversation = ? AND id <= ?', [conversation, last.id])
      return rows.map(({ json }) => JSON.parse(json) as string)
    },
  }
}
