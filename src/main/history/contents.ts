import { createHash } from 'node:crypto'
import type { Database } from '../store/database'
import { UserError } from '../support/errors'
import { hash as hashOf, hashSync, type ContentHash } from '../support/hash'
import { chunksOf, cutLike, overlapWith, parseChunkRefs, type ChunkRef } from './chunking'
import { Chunks } from './chunks'
import { compressSync, expandSync } from './compression'

/** A content made ready for `save`. With neither `data` nor `chunks`, the store has it already. */
export interface Packed {
  hash: ContentHash
  data?: Buffer
  chunks?: ChunkRef[]
}

/** What is known of a content outside the store, for when its copy does not read. */
export interface ContentSources {
  /** Its bytes, if a file of the project has them now. */
  bytesOnDisk(hash: ContentHash): Promise<Buffer | undefined>
  pathOf(hash: ContentHash): string | undefined
}

const CHUNKED_FROM_BYTES = 64 * 1024
/** An edit's two sides. */
const RECENT_COUNT = 2
const RECENT_MS = 30_000

/**
 * Compressed contents by hash. Pruning takes the queue's lock and the sweep's, so whoever packs a content holds one of
 * them until something refers to it. A stored copy can rot, so none is trusted while the true bytes are at hand.
 */
export class Contents {
  readonly #db: Database
  readonly #chunks: Chunks
  readonly #sources: ContentSources | undefined
  /** The last large contents, since the next edit most likely starts from one of them. Oldest first. */
  readonly #recent = new Map<ContentHash, Buffer>()
  #oftenRead: { hash: ContentHash; bytes: Buffer } | undefined
  readonly #forgetting = setTimeout(() => this.forgetRecent(), RECENT_MS).unref()

  constructor(db: Database, sources?: ContentSources) {
    this.#db = db
    this.#chunks = new Chunks(db)
    this.#sources = sources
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
    this.#oftenRead = undefined
  }

  /** Does the slow part of storing, outside any transaction, and mends a damaged copy. `bytes` must not change afterwards. */
  async pack(bytes: Buffer, knownHash?: ContentHash): Promise<Packed> {
    const isLarge = bytes.length >= CHUNKED_FROM_BYTES
    const hash =
      knownHash ??
      [...this.#recent].find(([, held]) => held === bytes)?.[0] ??
      (isLarge ? await hashOf(bytes) : hashSync(bytes))
    let packed: Packed = { hash }
    if (!this.has(hash))
      packed = isLarge ? { hash, chunks: await this.#storeChunks(bytes) } : { hash, data: compressSync(bytes) }
    else if (!this.#recent.has(hash) && !(await this.#equals(hash, bytes))) await this.mend(hash, bytes)
    if (isLarge) this.#remember(hash, bytes)
    return packed
  }

  /** As `pack`, for what the store most likely lacks: asking about a small content costs more than compressing it. */
  async packNew(bytes: Buffer): Promise<Packed> {
    return bytes.length < CHUNKED_FROM_BYTES ? { hash: hashSync(bytes), data: compressSync(bytes) } : this.pack(bytes)
  }

  saveAll(all: Packed[]): void {
    for (const packed of all) this.save(packed)
  }

  save({ hash, data, chunks }: Packed): void {
    if (!data && !chunks) return
    this.#db.run(
      `INSERT INTO contents (hash, data, chunks) VALUES (unhex(?), ?, ?)
       ON CONFLICT DO UPDATE SET data = excluded.data, chunks = excluded.chunks`,
      [hash, data ?? null, chunks ? JSON.stringify(chunks) : null],
    )
  }

  /** Mends a damaged copy from the disk where it can, and otherwise throws, as it does for one that is missing. */
  async read(hash: ContentHash, path?: string): Promise<Buffer> {
    const recent = this.#recent.get(hash)
    if (recent) return recent
    const stored = await this.#readWhole(hash)
    if (stored) return stored

    const bytes = await this.#sources?.bytesOnDisk(hash)
    if (bytes) return this.mend(hash, bytes).then(() => bytes)
    const name = path ?? this.#sources?.pathOf(hash) ?? 'a file of this change'
    throw new UserError(
      this.has(hash)
        ? `History's copy of ${name} is damaged, and no file on disk has that content any more.`
        : `History does not hold this version of ${name}. It may have been pruned.`,
    )
  }

  /** As `read`, but the last large content stays in memory for a while, as a base that each edit is compared with. */
  async readOften(hash: ContentHash, path?: string): Promise<Buffer> {
    const bytes = this.#oftenRead?.hash === hash ? this.#oftenRead.bytes : await this.read(hash, path)
    if (bytes.length >= CHUNKED_FROM_BYTES) {
      this.#oftenRead = { hash, bytes }
      this.#forgetting.refresh()
    }
    return bytes
  }

  async isSound(hash: ContentHash): Promise<boolean> {
    const digest = createHash('sha256')
    return (await this.#readParts(hash, (part) => digest.update(part))) && digest.digest('hex') === hash
  }

  /** Stores the true bytes over a copy that is damaged or missing. */
  async mend(hash: ContentHash, bytes: Buffer): Promise<void> {
    if (bytes.length < CHUNKED_FROM_BYTES) this.save({ hash, data: compressSync(bytes) })
    else this.save({ hash, chunks: await this.#chunks.store(cutLike(this.#rowOf(hash).chunks, bytes)) })
  }

  /** Throws, and holds none, when one of the hashes is neither stored nor among `fresh`. */
  hold(holder: string, hashes: ContentHash[], fresh: Packed[] = []): void {
    this.#db.transaction(() => {
      this.saveAll(fresh)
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

  /** The casts keep a damaged row from giving another type, or text that is not UTF-8. */
  #rowOf(hash: ContentHash): { data?: ArrayBuffer; chunks: ChunkRef[] } {
    const sql = 'SELECT CAST(data AS BLOB) AS data, CAST(chunks AS BLOB) AS chunks FROM contents WHERE hash = unhex(?)'
    const row = this.#db.get<Record<'data' | 'chunks', ArrayBuffer | null>>(sql, [hash])
    return { data: row?.data ?? undefined, chunks: parseChunkRefs(row?.chunks ?? null) }
  }

  /** Hands over the stored bytes piece by piece. False when they do not read to the end. */
  async #readParts(hash: ContentHash, take: (part: Buffer) => void): Promise<boolean> {
    const { data, chunks } = this.#rowOf(hash)
    if (!data) return chunks.length > 0 && this.#chunks.read(chunks, take)
    const bytes = expandSync(data)
    if (bytes) take(bytes)
    return bytes !== undefined
  }

  async #readWhole(hash: ContentHash): Promise<Buffer | undefined> {
    const { data, chunks } = this.#rowOf(hash)
    const bytes = data ? expandSync(data) : await this.#chunks.readWhole(chunks)
    return bytes && (await hashOf(bytes)) === hash ? bytes : undefined
  }

  /** Comparing is far cheaper than hashing. */
  async #equals(hash: ContentHash, bytes: Buffer): Promise<boolean> {
    let [offset, isEqual] = [0, true]
    const isWhole = await this.#readParts(hash, (part) => {
      isEqual &&= part.equals(bytes.subarray(offset, (offset += part.length)))
    })
    return isWhole && isEqual && offset === bytes.length
  }

  async #storeChunks(bytes: Buffer): Promise<ChunkRef[]> {
    const [{ head, middle, tail } = { head: [], middle: bytes, tail: [] }] = [...this.#recent]
      .map(([hash, earlier]) => overlapWith(earlier, this.#rowOf(hash).chunks, bytes))
      .sort((a, b) => a.middle.length - b.middle.length)
    return [...head, ...(await this.#chunks.store(chunksOf(middle))), ...tail]
  }
}
