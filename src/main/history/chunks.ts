import type { Database } from '../store/database'
import { hashSync } from '../support/hash'
import { batchesOf, createYielder } from '../support/yielding'
import type { ChunkRef } from './chunking'
import { compress, expand } from './compression'

const CHUNKS_PER_BATCH = 32

/** The pieces of large contents, each stored once. */
export class Chunks {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** A chunk that is there already is compared, and replaced if it is damaged. */
  async store(chunks: Iterable<Buffer>): Promise<ChunkRef[]> {
    const stored: ChunkRef[][] = []
    const yieldIfDue = createYielder()
    let batch: Buffer[] = []
    for (const chunk of chunks) {
      if (batch.push(chunk) < CHUNKS_PER_BATCH) continue
      stored.push(await this.#storeBatch(batch))
      batch = []
      await yieldIfDue()
    }
    return [...stored.flat(), ...(await this.#storeBatch(batch))]
  }

  /** Hands over the bytes piece by piece. False when one is missing or does not expand. */
  async read(refs: ChunkRef[], take: (part: Buffer) => void): Promise<boolean> {
    for (const batch of batchesOf(refs, CHUNKS_PER_BATCH)) {
      for (const part of await Promise.all(batch.map((ref) => this.#readOne(ref)))) {
        if (!part) return false
        take(part)
      }
    }
    return true
  }

  async readWhole(refs: ChunkRef[]): Promise<Buffer | undefined> {
    const bytes = Buffer.allocUnsafe(refs.reduce((sum, [, size]) => sum + size, 0))
    let offset = 0
    return refs.length > 0 && (await this.read(refs, (part) => (offset += part.copy(bytes, offset))))
      ? bytes
      : undefined
  }

  #idOf(hash: string): number | undefined {
    return this.#db.get<{ id: number }>('SELECT id FROM chunks WHERE hash = unhex(?)', [hash])?.id
  }

  async #readOne([id, size]: ChunkRef): Promise<Buffer | undefined> {
    const row = this.#db.get<{ data: ArrayBuffer }>('SELECT CAST(data AS BLOB) AS data FROM chunks WHERE id = ?', [id])
    const bytes = row && (await expand(row.data, size))
    return bytes?.length === size ? bytes : undefined
  }

  async #storeBatch(chunks: Buffer[]): Promise<ChunkRef[]> {
    const prepared = await Promise.all(
      chunks.map(async (chunk) => {
        const [hash, size] = [hashSync(chunk), chunk.length]
        const id = this.#idOf(hash)
        const isSound = id !== undefined && (await this.#readOne([id, size]))?.equals(chunk)
        return { hash, size, id: isSound ? id : undefined, data: isSound ? null : await compress(chunk) }
      }),
    )
    this.#db.assertRoomFor(prepared.reduce((sum, { data }) => sum + (data?.length ?? 0), 0))
    const put = (hash: string, data: Buffer | null): number => {
      const sql = 'INSERT INTO chunks (hash, data) VALUES (unhex(?), ?) ON CONFLICT DO UPDATE SET data = excluded.data'
      this.#db.run(sql, [hash, data])
      return this.#idOf(hash) ?? 0
    }
    return this.#db.transaction(() => prepared.map(({ hash, size, id, data }) => [id ?? put(hash, data), size]))
  }
}
