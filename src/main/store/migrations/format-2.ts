// Format 1 kept a proposal in one row. Format 2 keeps a review with three versions of each file, and a card for each
// call. The shapes are spelled out here, since this must keep writing format 2 whatever later formats change.
import { randomUUID } from 'node:crypto'
import { inflateRawSync } from 'node:zlib'
import type { Database } from '../database'

type OldVersion = { hash: string; mode?: number } | null

interface OldProposal {
  id: string
  conversation: string
  callId: string
  tool: string
  cause: { label: string }
  status: 'waiting' | 'staged' | 'applied' | 'rejected' | 'reverted' | 'failed'
  changes: {
    path: string
    movedFrom?: string
    before: OldVersion
    after: OldVersion
    encoding?: string
    conflict?: string
  }[]
  rebased: boolean
  amendments: string[]
  holder?: string
  remark?: string
  entry?: number
  sharesEntry?: boolean
}

type State = { kind: 'file'; hash: string; size: number; mode?: number } | null
type Version = { path: string; state: State }
type File = { id: number; base: Version; proposed: Version; encoding?: string }

const TABLES = `
  CREATE TABLE entry_tags (tag TEXT PRIMARY KEY, entry INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE reviews (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL,
    status TEXT NOT NULL, saves INTEGER NOT NULL, is_told INTEGER NOT NULL, body TEXT NOT NULL
  );
  CREATE TABLE review_files (
    review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE, id INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (review, id)
  );
  CREATE TABLE cards (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL,
    review TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE, body TEXT NOT NULL
  )`

const HISTORY_COLUMNS = `
  ALTER TABLE entries ADD COLUMN run INTEGER;
  ALTER TABLE entries ADD COLUMN inferred INTEGER NOT NULL DEFAULT 0;
  UPDATE entries SET inferred = 1 WHERE author IN ('command', 'terminal');
  ALTER TABLE changes ADD COLUMN from_uncovered INTEGER NOT NULL DEFAULT 0`

const hasTable = (db: Database, name: string): boolean =>
  db.get('SELECT 1 FROM sqlite_schema WHERE name = ?', [name]) !== undefined

/** A content that was pruned has no size any more, and will never be read. */
function stateOf(db: Database, version: OldVersion): State {
  if (!version) return null
  const sql = 'SELECT data, chunks FROM contents WHERE hash = unhex(?)'
  const row = db.get<{ data: ArrayBuffer | null; chunks: string | null }>(sql, [version.hash])
  const chunks = JSON.parse(row?.chunks ?? '[]') as [number, number][]
  const size = row?.data ? inflateRawSync(row.data).length : chunks.reduce((sum, [, length]) => sum + length, 0)
  return { kind: 'file', hash: version.hash, size, mode: version.mode }
}

/** Each staged change began where the one before it ended, so it only moves the proposed version on. */
function addTo(files: File[], next: Omit<File, 'id'>): number {
  const { path, state } = next.base
  const earlier = files.find(({ proposed }) => proposed.path === path && Boolean(proposed.state) === Boolean(state))
  if (!earlier) return files.push({ ...next, id: files.length + 1 })
  const isMoved = earlier.base.state && next.proposed.state
  const home = earlier.base.state ? earlier.base.path : next.proposed.path
  earlier.base = { ...earlier.base, path: home }
  earlier.proposed = { ...next.proposed, path: isMoved ? next.proposed.path : home }
  return earlier.id
}

function addNote(db: Database, conversation: string, text: string): void {
  const sql = "UPDATE conversations SET state = json_insert(state, '$.notes[#]', json(?)) WHERE id = ?"
  db.run(sql, [JSON.stringify(text), conversation])
}

function tagEntries(db: Database, { entry, status, cause }: OldProposal, review: string): string | undefined {
  if (entry === undefined) return undefined
  db.run('INSERT INTO entry_tags VALUES (?, ?)', [review, entry])
  if (status !== 'reverted') return undefined
  const tag = randomUUID()
  const sql =
    "INSERT INTO entry_tags SELECT ?, id FROM entries WHERE id > ? AND author = 'rewind' AND label = ? ORDER BY id LIMIT 1"
  db.run(sql, [tag, entry, `Revert ${cause.label}`])
  return tag
}

function statusOf({ status, entry }: OldProposal): string {
  if (status === 'waiting' || status === 'staged') return 'open'
  if (status === 'rejected' || status === 'failed') return status
  return entry === undefined ? 'cancelled-out' : 'applied'
}

function convertProposals(db: Database): void {
  const drafts = new Map<string, { id: string; files: File[] }>()
  for (const { body } of db.all<{ body: string }>('SELECT body FROM proposals ORDER BY position')) {
    const old = JSON.parse(body) as OldProposal
    const { conversation, callId, tool, cause, rebased, remark = '' } = old
    // A staged edit that had been set aside waits on a card of its own.
    const isStaged = old.status === 'staged' && old.changes.every(({ conflict }) => !conflict)
    const { id, files } = (isStaged && drafts.get(conversation)) || {
      id: isStaged ? randomUUID().slice(0, 8) : randomUUID(),
      files: [],
    }
    if (isStaged) drafts.set(conversation, { id, files })

    const pairs = old.changes.map(({ path, movedFrom = path, before, after, encoding }) => ({
      base: { path: movedFrom, state: stateOf(db, before) },
      proposed: { path, state: stateOf(db, after) },
      encoding,
    }))
    const changes = pairs.flatMap(({ base, proposed: { path, state: after } }) =>
      base.path === path
        ? [{ path, before: base.state, after }]
        : [
            { path: base.path, before: base.state, after: null },
            { path, before: null, after, movedFrom: base.path },
          ],
    )
    const ids = pairs.map((pair) => addTo(files, pair))

    const status = statusOf(old)
    const decision = status === 'open' ? undefined : { isAltered: false, report: '', remark, subject: cause.label }
    const kind = isStaged || old.sharesEntry ? 'draft' : 'card'
    const review = {
      id,
      conversation,
      kind,
      status,
      saves: 1,
      revision: 1,
      nextFile: files.length + 1,
      cause,
      reason: '',
      rebased,
      passedHooks: false,
      decision,
    }
    db.run(
      `INSERT INTO reviews (id, conversation, status, saves, is_told, body) VALUES (?1, ?2, ?3, 1, 1, ?4)
       ON CONFLICT (id) DO UPDATE SET body = ?4`,
      [id, conversation, status, JSON.stringify(review)],
    )
    for (const file of files.filter((each) => ids.includes(each.id))) {
      const row = JSON.stringify({ ...file, kept: file.proposed, comments: [] })
      db.run('INSERT OR REPLACE INTO review_files VALUES (?, ?, ?)', [id, file.id, row])
    }
    const revertTag = tagEntries(db, old, id)
    const card = {
      id: old.id,
      conversation,
      review: id,
      callId,
      tool,
      label: cause.label,
      changes,
      files: ids,
      encoding: pairs[0]?.encoding,
      revertTag,
    }
    db.run('INSERT INTO cards (id, conversation, review, body) VALUES (?, ?, ?, ?)', [
      old.id,
      conversation,
      id,
      JSON.stringify(card),
    ])

    if (old.holder) db.run('UPDATE OR REPLACE holds SET holder = ? WHERE holder = ?', [`review:${id}`, old.holder])
    if (old.status === 'waiting') for (const words of old.amendments) addNote(db, conversation, words)
  }
}

export function toFormat2(db: Database): void {
  if (hasTable(db, 'changes')) db.exec(HISTORY_COLUMNS)
  if (hasTable(db, 'conversations')) {
    db.run("UPDATE conversations SET state = json_set(state, '$.mode', 'draft') WHERE state->>'mode' = 'batch'")
  }
  if (!hasTable(db, 'proposals')) return
  db.exec(TABLES)
  if (hasTable(db, 'review_notices')) {
    const notices = db.all<{ conversation: string; json: string }>('SELECT * FROM review_notices ORDER BY id')
    for (const { conversation, json } of notices) addNote(db, conversation, JSON.parse(json) as string)
  }
  convertProposals(db)
  db.exec('DROP TABLE proposals; DROP TABLE IF EXISTS review_notices')
}
