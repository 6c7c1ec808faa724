// Storing a file takes several times as long as reading it. So when a command waits for the baseline, the batches
// that are left go raw into files beside the database, and are stored from there afterwards. Whatever is about to
// record a change to a spooled path has that path's batch stored first.
import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ancestorsOf } from '../../history/project-path'
import { removeOwn } from '../../support/held-files'
import { readOptional } from '../../support/read-optional'
import type { TrackedProject } from '../tracked-project'
import { readBulk, storeBulk, type BulkFolder } from './bulk-baseline'

type Digests = [folder: string, digest: string | null][]

/** The file is not flushed, so after a power cut it may hold anything. */
const checksumOf = (json: string, bytes: Buffer): string =>
  createHash('sha256').update(json).update(bytes).digest('hex')

/** Needs the sweep's lock. */
export class Spool {
  readonly #project: TrackedProject
  readonly #folder: string

  constructor(project: TrackedProject, databaseFile: string) {
    this.#project = project
    this.#folder = join(dirname(databaseFile), 'spool')
  }

  add(batch: string): void {
    const { folders, bytes } = readBulk(this.#project.root, batch)
    const json = JSON.stringify(folders)
    const digests: Digests = folders.map(({ folder, digest }) => [folder, digest])
    const name = checksumOf(json, bytes)
    mkdirSync(this.#folder, { recursive: true })
    writeFileSync(join(this.#folder, name), bytes, { mode: 0o600 })
    this.#project.history.db.run('INSERT OR IGNORE INTO spooled VALUES (?, ?, ?)', [
      name,
      JSON.stringify(digests),
      json,
    ])
  }

  /** The folders that are still to be stored, each with the digest that it had if it was read whole. */
  digests(): Map<string, string | null> {
    return new Map(this.#batches().flatMap(({ digests }) => digests))
  }

  /** What the spool has of a folder that was read whole. */
  wholeFolder(path: string): BulkFolder | undefined {
    const batch = this.#batches().find(({ digests }) => digests.some(([folder, digest]) => digest && folder === path))
    return batch && (JSON.parse(this.#jsonOf(batch.name)) as BulkFolder[]).find(({ folder }) => folder === path)
  }

  /** Stores the batches that have one of `folders`, or a folder at or beneath one of `tops`. False if none has. */
  async store(folders: string[], tops: string[] = []): Promise<boolean> {
    const [exact, outer] = [new Set([...folders, ...tops]), new Set(tops)]
    const isMeant = (folder: string): boolean =>
      exact.has(folder) || (outer.size > 0 && ancestorsOf(folder).some((each) => outer.has(each)))
    const meant = this.#batches().filter(({ digests }) => digests.some(([folder]) => isMeant(folder)))
    for (const { name } of meant) await this.#storeBatch(name)
    return meant.length > 0
  }

  /** Gives the number of paths that it stored, or undefined when no batch was left. */
  async storeNext(): Promise<number | undefined> {
    const next = this.#project.history.db.get<{ name: string }>('SELECT name FROM spooled ORDER BY rowid LIMIT 1')
    if (next && this.#isInUse()) return this.#storeBatch(next.name)
    this.#project.history.db.run('DELETE FROM spooled')
    removeOwn(this.#folder, { recursive: true })
    return undefined
  }

  /** A release that knows no spool may have taken the baseline in its own way. */
  #isInUse(): boolean {
    return this.#project.history.fact('baseline') === undefined
  }

  #batches(): { name: string; digests: Digests }[] {
    if (!this.#isInUse()) return []
    const rows = this.#project.history.db.all<{ name: string; digests: string }>('SELECT name, digests FROM spooled')
    return rows.map(({ name, digests }) => ({ name, digests: JSON.parse(digests) as Digests }))
  }

  #jsonOf(name: string): string {
    const sql = 'SELECT folders FROM spooled WHERE name = ?'
    return this.#project.history.db.get<{ folders: string }>(sql, [name])?.folders ?? '[]'
  }

  /** The folders of a damaged batch stay unknown, so the next sweep takes them as they are then. */
  async #storeBatch(name: string): Promise<number> {
    const { db } = this.#project.history
    const file = join(this.#folder, name)
    const json = this.#jsonOf(name)
    const bytes = readOptional(file) ?? Buffer.alloc(0)
    const folders = checksumOf(json, bytes) === name ? (JSON.parse(json) as BulkFolder[]) : []
    await storeBulk(this.#project, { folders, bytes }, () => db.run('DELETE FROM spooled WHERE name = ?', [name]))
    removeOwn(file)
    return folders.reduce((sum, { children }) => sum + children.length, 0)
  }
}
