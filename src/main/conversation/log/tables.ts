import type { Database } from '../../store/store'

/** Free text is kept as JSON. `search` is lower case, because SQLite folds only ASCII. */
export function createTables(db: Database): void {
  db.exec(`
    CREATE TABLE IF NOT EXISTS conversations (
      id TEXT PRIMARY KEY,
      updated_at TEXT NOT NULL,
      state TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS conversation_log (
      conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
      position INTEGER NOT NULL,
      kind TEXT NOT NULL,
      record TEXT NOT NULL,
      PRIMARY KEY (conversation, position)
    );
    CREATE INDEX IF NOT EXISTS conversation_starts ON conversation_log (conversation, position) WHERE kind = 'start';
    CREATE TABLE IF NOT EXISTS conversation_items (
      position INTEGER PRIMARY KEY,
      conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
      id TEXT NOT NULL,
      anchor TEXT,
      search TEXT,
      item TEXT NOT NULL,
      UNIQUE (conversation, id)
    );
    CREATE INDEX IF NOT EXISTS conversation_order ON conversation_items (conversation, position);
    CREATE TABLE IF NOT EXISTS conversation_prompts (
      position INTEGER PRIMARY KEY,
      conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
      id TEXT NOT NULL,
      is_shown INTEGER NOT NULL DEFAULT 0,
      text TEXT NOT NULL,
      images TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS unsent_images (name TEXT PRIMARY KEY, images TEXT NOT NULL);`)
}

export const searchable = (text: string): string => text.normalize().toLowerCase().toWellFormed().replaceAll('\0', ' ')
