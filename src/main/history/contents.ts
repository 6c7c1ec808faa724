import { promisify } from 'node:util'
import { deflateRaw, deflateRawSync, inflateRaw, inflateRawSync, type ZlibOptions } from 'node:zlib'
import type { Database } from '../store/database'
import { UserError } from '../support/errors'
import { hash as hashOf, hashSync, type ContentHash } from '../support/hash'
import { chunksOf, overlapWith, type ChunkRef } from './chunking'
import { batchesOf, createYielder } from '../support/yielding'

/** A content made ready for `save`. With neither `data` nor `chunks`, the store has it already. */
export interface Packed {
  hash: ContentHash
  data?: Buffer
  chunks?: ChunkRef[]
}

const CHUNKED_FROM_BYTES = 64 * 1024
const CHUNKS_PER_BATCH = 32
/** An edit's two sides. */
const RECENT_COUNT = 2
const RECENT_MS = 30_000

const deflate = promisify(deflateRaw)
const inflate = promisify(inflateRaw)

/** Setting up zlib's full window costs more than compressing a small file. */
function compression(size: number): ZlibOptions {
  const windowBits = Math.min(15, Math.max(9, Math.ceil(Math.log2(size + 512))))
  return { level: 1, windowBits, memLevel: windowBits - 7, chunkSize: Math.max(64, size >> 1) }
}

/**
 * Compressed contents by hash. Pruning takes the queue's lock and the sweep's, so whoever packs a content holds one of
 * them until something refers to it.
 */
export class Contents {
  readonly #db: Database
  /** The last large contents, since the next edit most likely starts from one of them. Oldest first. */
  readonly #recent = new Map<ContentHash, Buffer>()
  readonly #forgetting = setTimeout(() => this.#recent.clear(), RECENT_MS).unref()

  constructor(db: Database) {
    this.#db = db
  }

  has(hash: ContentHash): boolean {
    return this.#db.get('SELECT 1 FROM contents WHERE hash = unhex(?)', [hash]) !== undefined
  }

  /** The bytes, if they happen to be in memory. */
  recent(hash: ContentHash): Buffer | undefined {
    return this.#recent.get(hash)
  }

  forgetRecent(): void {
    this.#recent.clear()
  }

  /** Does the slow part of storing, outside any transaction. `bytes` must not change afterwards. */
  async pack(bytes: Buffer, knownHash?: ContentHash): Promise<Packed> {
    if (bytes.length < CHUNKED_FROM_BYTES) {
      const hash = knownHash ?? hashSync(bytes)
      return this.has(hash) ? { hash } : { hash, data: deflateRawSync(bytes, compression(bytes.length)) }
    }
    const hash = knownHash ?? [...this.#recent].find(([, held]) => held === bytes)?.[0] ?? (await hashOf(bytes))
    const packed = this.has(hash) ? { hash } : { hash, chunks: await this.#storeChunks(bytes) }
    this.#remember(hash, bytes)
    return packed
  }

  save({ hash, data, chunks }: Packed): void {
    if (!data && !chunks) return
    const values = [hash, data ?? null, chunks ? JSON.stringify(chunks) : null]
    this.#db.run('INSERT OR IGNORE INTO contents (hash, data, chunks) VALUES (unhex(?), ?, ?)', values)
  }

  /** Throws when the content is missing or damaged. */
  async read(hash: ContentHash): Promise<Buffer> {
    const recent = this.#recent.get(hash)
    if (recent) return recent
    const row = this.#db.get<{ data: ArrayBuffer | null }>('SELECT data FROM contents WHERE hash = unhex(?)', [hash])
    if (!row) throw new UserError(`History does not hold the content ${hash.slice(0, 12)}. It may have been pruned.`)
    try {
      const bytes = row.data ? inflateRawSync(row.data) : await this.#readChunks(this.#chunksOf(hash))
      if ((await hashOf(bytes)) !== hash) throw new Error('The bytes do not match their hash.')
      return bytes
    } catch (error) {
      if (error instanceof UserError) throw error
      throw new UserError(`History's copy of the content ${hash.slice(0, 12)} is damaged.`, { cause: error })
    }
  }

  /** Throws, and holds none, when one of the hashes is neither stored nor among `fresh`. */
  hold(holder: string, hashes: ContentHash[], fresh: Packed[] = []): void {
    this.#db.transaction(() => {
      for (const packed of fresh) this.save(packed)
      const list = JSON.stringify(hashes)
      const lost = this.#db.get('SELECT 1 FROM json_each(?) WHERE unhex(value) NOT IN (SELECT hash FROM contents)', [
        list,
      ])
      if (lost) throw new UserError('History no longer holds the contents of this change.')
      this.#db.run('INSERT OR IGNORE INTO holds SELECT ?, value FROM json_each(?)', [holder, list])
    })
  }

  /** Spares contents that are stored already. */
  holdStored(holder: string, hashes: ContentHash[]): void {
    this.#db.run('INSERT OR IGNORE INTO holds SELECT ?, value FROM json_each(?)', [holder, JSON.stringify(hashes)])
  }

  releaseAllBut(holder: string, hashes: ContentHash[]): void {
    const sql = 'DELETE FROM holds WHERE holder = ? AND hash NOT IN (SELECT value FROM json_each(?))'
    this.#db.run(sql, [holder, JSON.stringify(hashes)])
  }

  release(holder: string): void {
    this.#db.run('DELETE FROM holds WHERE holder = ?', [holder])
  }

  #remember(hash: ContentHash, bytes: Buffer): void {
    this.#recent.delete(hash)
    this.#recent.set(hash, bytes)
    for (const old of [...this.#recent.keys()].slice(0, -RECENT_COUNT)) this.#recent.delete(old)
    this.#forgetting.refresh()
  }

  #chunksOf(hash: ContentHash): ChunkRef[] {
    const row = this.#db.get<{ chunks: string | null }>('SELECT chunks FROM contents WHERE hash = unhex(?)', [hash])
    return JSON.parse(row?.chunks ?? '[]') as ChunkRef[]
  }

  async #storeChunks(bytes: Buffer): Promise<ChunkRef[]> {
    const [{ head, middle, tail } = { head: [], middle: bytes, tail: [] }] = [...this.#recent]
      .map(([hash, earlier]) => overlapWith(earlier, this.#chunksOf(hash), bytes))
      .sort((a, b) => a.middle.length - b.middle.length)

    const stored: ChunkRef[][] = []
    const yieldIfDue = createYielder()
    let batch: Buffer[] = []
    for (const chunk of chunksOf(middle)) {
      if (batch.push(chunk) < CHUNKS_PER_BATCH) continue
      stored.push(await this.#storeBatch(batch))
      batch = []
      await yieldIfDue()
    }
    return [...head, ...stored.flat(), ...(await this.#storeBatch(batch)), ...tail]
  }

  async #storeBatch(chunks: Buffer[]): Promise<ChunkRef[]> {
    const idOf = (hash: string): number | undefined =>
      this.#db.get<{ id: number }>('SELECT id FROM chunks WHERE hash = unhex(?)', [hash])?.id
    const prepared = await Promise.all(
      chunks.map(async (chunk) => {
        const hash = hashSync(chunk)
        const data = idOf(hash) === undefined ? await deflate(chunk, compression(chunk.length)) : null
        return { hash, data, size: chunk.length }
      }),
    )
    const insert = 'INSERT INTO chunks (hash, data) VALUES (unhex(?), ?)'
    return this.#db.transaction(() =>
      prepared.map(({ hash, data, size }) => [idOf(hash) ?? this.#db.run(insert, [hash, data]).lastInsertRowid, size]),
    )
  }

  async #readChunks(chunks: ChunkRef[]): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(chunks.reduce((sum, [, size]) => sum + size, 0))
    let offset = 0
    for (const batch of batchesOf(chunks, CHUNKS_PER_BATCH)) {
      const parts = batch.map(async ([id, size]) => {
        const row = this.#db.get<{ data: ArrayBuffer }>('SELECT data FROM chunks WHERE id = ?', [id])
        if (!row) throw new Error('A chunk is missing.')
        return inflate(row.data, { chunkSize: size + 64 })
      })
      for (const part of await Promise.all(parts)) offset += part.copy(bytes, offset)
    }
    return bytes
  }
}
