import type { Database } from '../store/database'
import { batchesOf, createYielder } from '../support/yielding'
import { parseChunkRefs } from './chunking'
import { BYTES_OF } from './size'

/** Pruning goes below the limit, so that the next change does not set it off again. */
const TARGET_SHARE = 0.8
/** What the past may take even when the present files alone fill the limit. */
const LEAST_PAST_SHARE = 0.1
const ROWS_PER_TRANSACTION = 200
const PAGES_PER_VACUUM = 100

interface StoredContent {
  id: number
  hash: string
  bytes: number
  chunks: number[]
}

/** The contents and chunks to keep. */
class KeptContents {
  readonly #chunkBytes: Map<number, number>
  readonly contents = new Set<number>()
  readonly chunks = new Set<number>()

  constructor(db: Database) {
    const rows = db.all<{ id: number; bytes: number }>(`SELECT id, ${BYTES_OF.chunks('chunks')} AS bytes FROM chunks`)
    this.#chunkBytes = new Map(rows.map(({ id, bytes }) => [id, bytes]))
  }

  /** What keeping it would add. Versions of a large file share most of their chunks. */
  costOf({ id, bytes, chunks }: StoredContent): number {
    if (this.contents.has(id)) return 0
    return chunks.reduce((sum, chunk) => sum + (this.chunks.has(chunk) ? 0 : (this.#chunkBytes.get(chunk) ?? 0)), bytes)
  }

  /** Gives what it added. */
  add(content: StoredContent): number {
    const cost = this.costOf(content)
    this.contents.add(content.id)
    for (const chunk of content.chunks) this.chunks.add(chunk)
    return cost
  }
}

/** `query` selects `hash` and `entry`. The content of the latest entry comes first. */
function contentsOf(db: Database, query: string, parameters: string[] = []): StoredContent[] {
  const rows = db.all<Omit<StoredContent, 'chunks'> & { chunks: ArrayBuffer | null }>(
    `WITH wanted (hash, entry) AS (${query})
     SELECT id, wanted.hash, ${BYTES_OF.contents('contents')} AS bytes, CAST(chunks AS BLOB) AS chunks
     FROM wanted CROSS JOIN contents ON contents.hash = unhex(wanted.hash) GROUP BY id ORDER BY max(entry) DESC`,
    parameters,
  )
  return rows.map((row) => ({ ...row, chunks: [...new Set(parseChunkRefs(row.chunks).map(([id]) => id))] }))
}

const bothSides = (condition: string): string =>
  ['before', 'after']
    .map((side) => `SELECT ${side}->>'hash', entry FROM changes WHERE ${condition}`)
    .join(' UNION ALL ')

/** In any process. History also opens without the table, for the commands that have no agent. */
function runningTurns(db: Database): string[] {
  if (!db.get("SELECT 1 FROM sqlite_schema WHERE name = 'conversations'")) return []
  const sql = "SELECT state->>'turn' AS turn FROM conversations WHERE state->>'isMidTurn'"
  return db.all<{ turn: string }>(sql).map(({ turn }) => turn)
}

const PRESENT = "SELECT state->>'hash', 0 FROM tree UNION ALL SELECT hash, 0 FROM holds"

/** The present files, held contents, the newest entry, the latest turn, and all since a running turn began. */
function sparedContents(db: Database): StoredContent[] {
  const latestTurn = 'SELECT turn FROM entries WHERE turn NOTNULL ORDER BY id DESC LIMIT 1'
  const isSpared = `entry = (SELECT max(id) FROM entries)
    OR entry BETWEEN (SELECT min(id) FROM entries WHERE turn = (${latestTurn})) AND (SELECT max(id) FROM entries WHERE turn NOTNULL)
    OR entry >= (SELECT min(id) FROM entries WHERE turn IN (SELECT value FROM json_each(?1)))`
  return contentsOf(db, `${PRESENT} UNION ALL ${bothSides(isSpared)}`, [JSON.stringify(runningTurns(db))])
}

/**
 * Gives up earlier contents until history fits, and gives their number: the largest first, and among those of a like
 * size the oldest. What nothing refers to goes in any case. The caller holds the queue's lock and the sweep's.
 */
export async function prune(db: Database, limitBytes: number): Promise<number> {
  const kept = new KeptContents(db)
  const past = contentsOf(db, bothSides('true'))
    .map((content) => ({ content, magnitude: Math.floor(Math.log2(kept.costOf(content))) }))
    .sort((a, b) => a.magnitude - b.magnitude)
  const spared = sparedContents(db).reduce((sum, content) => sum + kept.add(content), 0)

  let room = Math.max(limitBytes * TARGET_SHARE - spared, limitBytes * LEAST_PAST_SHARE)
  const givenUp: string[] = []
  for (const { content } of past) {
    if (kept.costOf(content) <= room) room -= kept.add(content)
    else givenUp.push(content.hash)
  }
  db.run(
    `WITH sides (hash, entry) AS (${bothSides('true')}) UPDATE entries SET pruned = 1
     WHERE NOT pruned AND id IN (SELECT entry FROM sides WHERE hash IN (SELECT value FROM json_each(?)))`,
    [JSON.stringify(givenUp)],
  )
  await removeAllBut(db, kept)
  return givenUp.length
}

/** For `dropUnused`. */
export const latestContentOf = (db: Database): number =>
  db.get<{ id: number | null }>('SELECT max(id) AS id FROM contents')?.id ?? 0

/** Removes what a failed write left: loose chunks, and the unused contents that came after `latest`. It needs both locks too. */
export async function dropUnused(db: Database, latest: number): Promise<void> {
  db.all('PRAGMA wal_checkpoint(TRUNCATE)')
  const kept = new KeptContents(db)
  const earlier = 'SELECT hex(hash), 0 FROM contents WHERE id <= CAST(?1 AS INTEGER)'
  const wanted = [earlier, PRESENT, bothSides('true')].join(' UNION ALL ')
  for (const content of contentsOf(db, wanted, [String(latest)])) kept.add(content)
  await removeAllBut(db, kept)
}

async function removeAllBut(db: Database, kept: KeptContents): Promise<void> {
  const yieldIfDue = createYielder()
  // Contents go first, so that a crash leaves none whose chunks are missing.
  for (const table of ['contents', 'chunks'] as const) {
    const ids = db.all<{ id: number }>(`SELECT id FROM ${table}`).map(({ id }) => id)
    const unwanted = ids.filter((id) => !kept[table].has(id))
    for (const batch of batchesOf(unwanted, ROWS_PER_TRANSACTION)) {
      db.run(`DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?))`, [JSON.stringify(batch)])
      await yieldIfDue()
    }
  }

  const freePages = db.get<{ freelist_count: number }>('PRAGMA freelist_count')?.freelist_count ?? 0
  for (let freed = 0; freed < freePages; freed += PAGES_PER_VACUUM) {
    db.all(`PRAGMA incremental_vacuum(${PAGES_PER_VACUUM})`)
    await yieldIfDue()
  }
  db.all('PRAGMA wal_checkpoint(TRUNCATE)')
}
