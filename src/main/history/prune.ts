import type { Database } from '../store/database'
import type { ChunkRef } from './chunking'
import { batchesOf, createYielder } from '../support/yielding'

/** Pruning goes below the limit, so that the next change does not set it off again. */
const TARGET_SHARE = 0.8
/** What the past may take even when the present files alone fill the limit. */
const LEAST_PAST_SHARE = 0.1
const ROWS_PER_TRANSACTION = 200
const PAGES_PER_VACUUM = 1000

export function sizeOf(db: Database): number {
  const sql = 'SELECT page_count * page_size AS size FROM pragma_page_count, pragma_page_size'
  return db.get<{ size: number }>(sql)?.size ?? 0
}

/** The contents and chunks to keep, and what they take. */
class KeptContents {
  readonly #db: Database
  readonly contents = new Set<number>()
  readonly chunks = new Set<number>()

  constructor(db: Database) {
    this.#db = db
  }

  /** Keeps the contents whose hashes `query` selects, unless what they add is more than `room`. Gives what they add. */
  add(query: string, parameters: number[] = [], room = Infinity): number {
    const contents = this.#db
      .all<{ id: number; size: number; chunks: string | null }>(
        `WITH wanted (hash) AS (${query})
         SELECT id, coalesce(length(data), length(chunks)) AS size, chunks FROM contents
         WHERE hash IN (SELECT unhex(hash) FROM wanted)`,
        parameters,
      )
      .filter(({ id }) => !this.contents.has(id))
    const refs = contents.flatMap(({ chunks }) => JSON.parse(chunks ?? '[]') as ChunkRef[])
    const chunks = refs.map(([id]) => id).filter((id) => !this.chunks.has(id))
    const chunkSizes = 'SELECT total(length(data)) AS size FROM chunks WHERE id IN (SELECT value FROM json_each(?))'
    const added = [...contents, ...this.#db.all<{ size: number }>(chunkSizes, [JSON.stringify(chunks)])].reduce(
      (sum, { size }) => sum + size,
      0,
    )
    if (added > room) return added
    for (const { id } of contents) this.contents.add(id)
    for (const id of chunks) this.chunks.add(id)
    return added
  }
}

/**
 * Empties the oldest entries until the database fits, and gives the space back. The present files, held contents and
 * the newest entry are spared. The caller holds the queue's lock and the sweep's.
 */
export async function prune(db: Database, limitBytes: number): Promise<void> {
  const yieldIfDue = createYielder()
  const kept = new KeptContents(db)
  const present = kept.add("SELECT state->>'hash' FROM tree UNION SELECT hash FROM holds")
  const stored = db.get<{ size: number }>(
    `SELECT (SELECT total(coalesce(length(data), length(chunks))) FROM contents) + (SELECT total(length(data)) FROM chunks)
     + (SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size) AS size`,
  )
  const everythingElse = sizeOf(db) - (stored?.size ?? 0)
  let room = Math.max(limitBytes * TARGET_SHARE - present - everythingElse, limitBytes * LEAST_PAST_SHARE)

  const bothSides = `SELECT before->>'hash' FROM changes WHERE entry = ?1 UNION SELECT after->>'hash' FROM changes WHERE entry = ?1`
  const entries = db.all<{ id: number }>('SELECT id FROM entries WHERE NOT pruned ORDER BY id DESC')
  for (const [index, { id }] of entries.entries()) {
    room -= kept.add(bothSides, [id], index === 0 ? Infinity : room)
    if (room < 0 && index > 0) {
      db.run('UPDATE entries SET pruned = 1 WHERE id <= ? AND NOT pruned', [id])
      break
    }
    await yieldIfDue()
  }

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
  db.all('PRAGMA wal_checkpoint(PASSIVE)')
}
