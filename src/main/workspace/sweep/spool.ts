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

/** `isWhole`: the spool and the tree together have all that is in it. `digest` is then as for a known folder. */
type SpooledFolder = [path: string, isWhole: number, digest: string | null]

/** A large folder is in several batches, and is known once the last of them is stored. */
const KNOW_FINISHED_FOLDERS = `
  INSERT OR IGNORE INTO folders SELECT path, NULL FROM spooled_folders AS own WHERE batch = ?1 AND is_whole
  AND NOT EXISTS (SELECT 1 FROM spooled_folders WHERE path = own.path AND batch <> ?1)`
const DISTRUST_FOLDERS =
  'UPDATE spooled_folders SET is_whole = 0 WHERE path IN (SELECT path FROM spooled_folders WHERE batch = ?)'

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
    const { root, history } = this.#project
    const { folders, bytes } = readBulk(root, batch)
    const json = JSON.stringify(folders)
    const name = checksumOf(json, bytes)
    mkdirSync(this.#folder, { recursive: true })
    writeFileSync(join(this.#folder, name), bytes, { mode: 0o600 })
    history.db.transaction(() => {
      history.db.run('INSERT OR IGNORE INTO spooled VALUES (?, ?)', [name, json])
      // A row that the queue or an interrupted baseline has put there may not agree with the disk.
      const doubtful = history.tree.foldersWithRows(folders.map(({ folder }) => folder))
      const rows = folders.map(({ folder, digest }) => [folder, digest !== null, doubtful.has(folder) ? null : digest])
      const sql = 'INSERT OR IGNORE INTO spooled_folders SELECT value->>0, ?, value->>1, value->>2 FROM json_each(?)'
      history.db.run(sql, [name, JSON.stringify(rows)])
    })
  }

  /** Those that have paths still to be stored. */
  folders(): SpooledFolder[] {
    if (!this.#isInUse()) return []
    const sql = 'SELECT json_group_array(json_array(path, is_whole, digest)) AS json FROM spooled_folders'
    return JSON.parse(this.#project.history.db.get<{ json: string }>(sql)?.json ?? '[]') as SpooledFolder[]
  }

  childrenOf(path: string): BulkFolder['children'] {
    const parts = this.#batchesWith([path]).flatMap((name) => JSON.parse(this.#jsonOf(name)) as BulkFolder[])
    return parts.flatMap(({ folder, children }) => (folder === path ? children : []))
  }

  /** For a folder whose other paths a scan has given to the tree. */
  markWhole(path: string, digest: string | null): void {
    this.#project.history.db.run('UPDATE spooled_folders SET is_whole = 1, digest = ? WHERE path = ?', [digest, path])
  }

  /** Stores the batches that have one of `folders`, or a folder at or beneath one of `tops`. False if none has. */
  async store(folders: string[], tops: string[] = []): Promise<boolean> {
    const [exact, outer] = [new Set([...folders, ...tops]), new Set(tops)]
    const isMeant = (folder: string): boolean =>
      exact.has(folder) || (outer.size > 0 && ancestorsOf(folder).some((each) => outer.has(each)))
    const batches = this.#batchesWith(this.folders().flatMap(([path]) => (isMeant(path) ? [path] : [])))
    for (const name of batches) await this.#storeBatch(name)
    return batches.length > 0
  }

  /** Gives the number of paths that it stored, or undefined when no batch was left. */
  async storeNext(): Promise<number | undefined> {
    const { db } = this.#project.history
    const next = db.get<{ name: string }>('SELECT name FROM spooled ORDER BY rowid LIMIT 1')
    if (next && this.#isInUse()) return this.#storeBatch(next.name)
    db.exec('DELETE FROM spooled_folders; DELETE FROM spooled')
    removeOwn(this.#folder, { recursive: true })
    return undefined
  }

  /** A release that knows no spool may have taken the baseline in its own way. */
  #isInUse(): boolean {
    return this.#project.history.fact('baseline') === undefined
  }

  #batchesWith(folders: string[]): string[] {
    const sql = 'SELECT DISTINCT batch FROM spooled_folders WHERE path IN (SELECT value FROM json_each(?))'
    return this.#project.history.db.all<{ batch: string }>(sql, [JSON.stringify(folders)]).map(({ batch }) => batch)
  }

  #jsonOf(name: string): string {
    const sql = 'SELECT folders FROM spooled WHERE name = ?'
    return this.#project.history.db.get<{ folders: string }>(sql, [name])?.folders ?? '[]'
  }

  /** The folders of a damaged batch stay unknown, so the next sweep takes them as they are then. */
  async #storeBatch(name: string): Promise<number> {
    const { db } = this.#project.history
    const file = join(this.#folder, name)
    const [json, bytes] = [this.#jsonOf(name), readOptional(file) ?? Buffer.alloc(0)]
    const isSound = checksumOf(json, bytes) === name
    const folders = isSound ? (JSON.parse(json) as BulkFolder[]) : []
    await storeBulk(this.#project, { folders, bytes }, () => {
      db.run(isSound ? KNOW_FINISHED_FOLDERS : DISTRUST_FOLDERS, [name])
      db.run('DELETE FROM spooled_folders WHERE batch = ?', [name])
      db.run('DELETE FROM spooled WHERE name = ?', [name])
    })
    removeOwn(file)
    return folders.reduce((sum, { children }) => sum + children.length, 0)
  }
}
