// What is left of a damaged database must agree with itself, and must not pass for whole where it is not.

/** The new database, which `all` knows as `salvaged`. */
export interface Salvaging {
  exec(sql: string): void
  all<Row>(sql: string): Row[]
}

const JSON_COLUMNS = {
  changes: ['before', 'after'],
  tree: ['state'],
  spooled: ['folders'],
  entries: ['reversal'],
  intents: ['intent'],
  conversations: ['state'],
  conversation_log: ['record'],
  conversation_items: ['item', 'anchor'],
  conversation_prompts: ['text', 'images'],
  reviews: ['body'],
  review_files: ['body'],
  cards: ['body'],
  draft_checkpoints: ['files'],
}

/** Without its stamp each file is read again, which mends its copy. */
const READ_ALL_AGAIN = 'UPDATE tree SET stamp = NULL; UPDATE folders SET digest = NULL'

/** A path with no row in a known folder would count as added, and a rewind would remove it. */
const TAKE_BASELINE_AGAIN = "DELETE FROM folders; DELETE FROM history_facts WHERE name = 'baseline'"

const DISTRUST_SPOOL = 'UPDATE spooled_folders SET is_whole = 0'

const MEND_ENTRIES = `
  INSERT INTO entries (id, time, author, label, ambiguous, file_count)
  SELECT entry, coalesce((SELECT max(time) FROM entries WHERE id < entry), strftime('%Y-%m-%dT%H:%M:%fZ')),
    'outside', 'Its description was lost to damage', 1, sum(listed)
  FROM changes WHERE entry NOT IN (SELECT id FROM entries) GROUP BY entry;
  UPDATE entries SET label = label || ' (some of its files were lost to damage)',
    file_count = (SELECT count(*) FROM changes WHERE entry = id AND listed)
  WHERE file_count > (SELECT count(*) FROM changes WHERE entry = id AND listed)`

/** The model's service refuses a log with a gap, or with a call that has no result. Mending a turn gives the results. */
const MEND_LOGS = `
  WITH starts AS (SELECT conversation, max(position) AS start FROM conversation_log WHERE kind = 'start' GROUP BY 1),
  ends AS MATERIALIZED (
    SELECT conversation, min(position) AS last FROM conversation_log AS log JOIN starts USING (conversation)
    WHERE position >= start AND NOT EXISTS (
      SELECT 1 FROM conversation_log WHERE conversation = log.conversation AND position = log.position + 1
    ) GROUP BY 1
  )
  DELETE FROM conversation_log
  WHERE position > coalesce((SELECT last FROM ends WHERE conversation = conversation_log.conversation), -1);
  UPDATE conversations SET state = json_set(state, '$.isMidTurn', json('true')) WHERE EXISTS (
    SELECT 1 FROM json_each((
      SELECT record FROM conversation_log WHERE conversation = conversations.id ORDER BY position DESC LIMIT 1
    ), '$.message.content') WHERE value->>'type' = 'tool_use'
  );
  UPDATE conversation_items SET anchor = json_set(anchor, '$.log', min(anchor->>'log', (
    SELECT coalesce(max(position), -1) + 1 FROM conversation_log WHERE conversation = conversation_items.conversation
  ))) WHERE anchor NOTNULL`

const HOLD_FOR_REVIEWS = `
  INSERT OR IGNORE INTO holds SELECT 'review:' || review, atom FROM review_files, json_tree(body)
  WHERE key = 'hash' AND review IN (SELECT id FROM reviews WHERE status = 'open')`

/** Adds to `incomplete` the tables of which it drops a row that does not parse. */
export function mendSalvaged(db: Salvaging, incomplete: Set<string>): void {
  const tables = new Set(db.all<{ name: string }>('SELECT name FROM salvaged.sqlite_schema').map(({ name }) => name))
  const hasLost = (...names: string[]): boolean => names.some((name) => incomplete.has(name))

  for (const [table, columns] of Object.entries(JSON_COLUMNS).filter(([name]) => tables.has(name))) {
    const isGarbled = columns.map((column) => `${column} NOTNULL AND NOT json_valid(${column})`).join(' OR ')
    if (db.all(`SELECT 1 FROM ${table} WHERE ${isGarbled} LIMIT 1`).length === 0) continue
    db.exec(`DELETE FROM ${table} WHERE ${isGarbled}`)
    incomplete.add(table)
  }
  const orphans = db.all<{ table: string; rowid: number }>('PRAGMA salvaged.foreign_key_check')
  for (const { table, rowid } of orphans) db.exec(`DELETE FROM "${table}" WHERE rowid = ${rowid}`)

  if (hasLost('contents', 'chunks')) db.exec(READ_ALL_AGAIN)
  if (hasLost('tree', 'spooled', 'spooled_folders') && tables.has('spooled_folders')) db.exec(DISTRUST_SPOOL)
  if (hasLost('tree')) db.exec(TAKE_BASELINE_AGAIN)
  if (hasLost('entries', 'changes')) db.exec(MEND_ENTRIES)
  if (hasLost('conversation_log')) db.exec(MEND_LOGS)
  if (hasLost('holds') && tables.has('review_files')) db.exec(HOLD_FOR_REVIEWS)
}
