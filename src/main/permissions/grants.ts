import type { Database } from '../store/store'

/** What the person has allowed for the rest of a conversation. A grant is a list that names exactly what. */
export class Grants {
  constructor(private readonly db: Database) {
    db.exec(`CREATE TABLE IF NOT EXISTS conversation_grants (
      conversation TEXT NOT NULL, granted TEXT NOT NULL, PRIMARY KEY (conversation, granted)
    ) WITHOUT ROWID`)
  }

  has(conversation: string, grant: string[]): boolean {
    const sql = 'SELECT 1 FROM conversation_grants WHERE conversation = ? AND granted = ?'
    return this.db.get(sql, [conversation, JSON.stringify(grant)]) !== undefined
  }

  add(conversation: string, grant: string[]): void {
    this.db.run('INSERT OR IGNORE INTO conversation_grants VALUES (?, ?)', [conversation, JSON.stringify(grant)])
  }

  forget(conversation: string): void {
    this.db.run('DELETE FROM conversation_grants WHERE conversation = ?', [conversation])
  }
}
