import type { Database } from '../store/store'

/** What an agent is yet to hear of decisions that none of its calls waited for. */
export interface Notices {
  /** `about` is the proposal that it concerns, or the first of several. */
  add(about: { conversation: string; callId: string }, text: string): void
  untold(conversation: string): { texts: string[]; markTold(): void }
  drop(conversation: string, callIds: string[]): void
}

export function openNotices(db: Database): Notices {
  db.exec(`CREATE TABLE IF NOT EXISTS review_notices (
    id INTEGER PRIMARY KEY, conversation TEXT NOT NULL, call_id TEXT NOT NULL, json TEXT NOT NULL)`)
  return {
    add({ conversation, callId }, text) {
      const row = [conversation, callId, JSON.stringify(text)]
      db.run('INSERT INTO review_notices (conversation, call_id, json) VALUES (?, ?, ?)', row)
    },
    untold(conversation) {
      const query = 'SELECT id, json FROM review_notices WHERE conversation = ? ORDER BY id'
      const rows = db.all<{ id: number; json: string }>(query, [conversation])
      const last = rows.at(-1)
      const markTold = (): void => {
        if (last) db.run('DELETE FROM review_notices WHERE conversation = ? AND id <= ?', [conversation, last.id])
      }
      return { texts: rows.map(({ json }) => JSON.parse(json) as string), markTold }
    },
    drop(conversation, callIds) {
      const query = 'DELETE FROM review_notices WHERE conversation = ? AND call_id IN (SELECT value FROM json_each(?))'
      db.run(query, [conversation, JSON.stringify(callIds)])
    },
  }
}
