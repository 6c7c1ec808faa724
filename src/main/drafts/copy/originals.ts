import { closeSync, constants, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs'
import type { Packed } from '../../history/contents'
import type { History } from '../../history/history'
import { hashSync, type ContentHash } from '../../support/hash'
import type { Entry, Manifest } from './manifest'

const HOLDS_PER_BATCH = 2000
const FILES_PER_BATCH = 500
const BYTES_PER_BATCH = 4 * 1024 * 1024

/**
 * Keeps the bytes of every entry, so that a change has its `before` whatever happens to the project's file. History
 * holds them where it has them. The rest are appended raw to one file, which is far quicker than waiting for the
 * baseline, and move into history later.
 */
export class Originals {
  readonly #history: History
  readonly #holder: string
  readonly #descriptor: number
  #end: number
  #unheld: ContentHash[] = []
  #toMove: string[] = []

  constructor(file: string, history: History, holder: string) {
    this.#history = history
    this.#holder = holder
    this.#descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT, 0o600)
    this.#end = fstatSync(this.#descriptor).size
  }

  get size(): number {
    return this.#end
  }

  /** Gives the entry's `original`. */
  append(bytes: Buffer): number {
    const start = this.#end
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.#descriptor, bytes, done, bytes.length - done, start + done)
    }
    this.#end += bytes.length
    return start
  }

  /** For a content that history has. It takes effect by `flush` at the latest. */
  hold(hash: ContentHash): void {
    if (this.#unheld.push(hash) >= HOLDS_PER_BATCH) this.flush()
  }

  flush(): void {
    if (this.#unheld.length > 0) this.#history.contents.holdStored(this.#holder, this.#unheld)
    this.#unheld = []
  }

  /** Undefined when the bytes are lost. Nothing may be pruned until the result is held. */
  async pack({ state, original }: Entry): Promise<Packed | undefined> {
    if (state.kind !== 'file') return undefined
    if (this.#history.contents.has(state.hash)) return { hash: state.hash }
    if (original === undefined) return undefined
    const bytes = Buffer.alloc(state.size)
    readSync(this.#descriptor, bytes, 0, bytes.length, original)
    return hashSync(bytes) === state.hash ? this.#history.contents.pack(bytes, state.hash) : undefined
  }

  /** Moves one batch into history, and tells whether there is more. Nothing may be pruned meanwhile. */
  async moveToHistory(manifest: Manifest): Promise<boolean> {
    if (this.#toMove.length === 0) {
      for (const [path, { original }] of manifest.beneath('')) if (original !== undefined) this.#toMove.push(path)
    }
    if (this.#toMove.length === 0) {
      ftruncateSync(this.#descriptor, (this.#end = 0))
      return false
    }

    const moved: [string, Entry][] = []
    const contents: Packed[] = []
    for (let bytes = 0; moved.length < FILES_PER_BATCH && bytes < BYTES_PER_BATCH;) {
      const path = this.#toMove.pop()
      if (path === undefined) break
      const entry = manifest.get(path)
      if (entry?.original === undefined) continue
      const packed = await this.pack(entry)
      if (packed) contents.push(packed)
      if (entry.state.kind === 'file' && (packed?.data ?? packed?.chunks)) bytes += entry.state.size
      moved.push([path, entry])
    }
    holdAll(this.#history, this.#holder, contents)
    for (const [path, entry] of moved) manifest.set(path, { ...entry, original: undefined })
    manifest.save()
    return true
  }

  /** Lets go of the contents that no entry has any more. */
  releaseUnused(manifest: Manifest): void {
    const used = [...manifest.beneath('')].flatMap(([, { state }]) => (state.kind === 'file' ? [state.hash] : []))
    this.#history.contents.releaseAllBut(this.#holder, used)
  }

  close(): void {
    closeSync(this.#descriptor)
  }
}

export function holdAll({ db, contents }: History, holder: string, packed: Packed[]): void {
  if (packed.length === 0) return
  db.transaction(() => {
    contents.saveAll(packed)
    contents.holdStored(
      holder,
      packed.map(({ hash }) => hash),
    )
  })
}
