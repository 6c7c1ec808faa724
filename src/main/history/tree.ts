import type { Database } from '../store/database'
import { isFolder, parseState, type FileState } from './file-state'
import { childOf, nameOf, parentOf } from './project-path'

/** What history last knew of a path. */
export interface TreeRow {
  path: string
  /** Null only on a pinned row, whose file is gone. */
  state: FileState
  /** While the file's stamp is this, its state is too. Null: it must be read to know. */
  stamp: string | null
  /** Ignore rules have excluded it for as long as history has held it. */
  ignored: boolean
  /** A tool changed the file, so it is covered whatever the ignore rules say. */
  pinned: boolean
}

interface Columns {
  folder: string
  name: string
  state: string | null
  stamp: string | null
  ignored: number
  pinned: number
}

/** Rows cross to SQLite as one JSON array, which is several times faster than a call for each. */
const FROM_JSON = 'SELECT value->>0, value->>1, value->>2, value->>3, value->>4, value->>5 FROM json_each(?)'
const jsonOf = (rows: TreeRow[]): string =>
  JSON.stringify(
    rows.map((row) => [parentOf(row.path), nameOf(row.path), row.state, row.stamp, row.ignored, row.pinned]),
  )

/** SQL for a path that is the first parameter or lies beneath it. `0` is the character after `/`. */
export const within = (column: string): string =>
  `(${column} = ?1 OR (${column} > ?1 || '/' AND ${column} < ?1 || '0'))`

/**
 * The stat cache. A folder is *known* once all of it has been listed, and only in a known folder does a missing row
 * mean that nothing was there. So a file that the baseline had not reached, or that was ignored, is never "added".
 * When a rule starts to ignore a known folder, it is known no more, but its rows stay and are still swept.
 */
export class Tree {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  childrenOf(folder: string): TreeRow[] {
    return this.#select('folder = ?', folder)
  }

  beneath(folder: string): TreeRow[] {
    return this.#select(within('folder'), folder)
  }

  withContent(hash: string): TreeRow[] {
    return this.#select('instr(state, ?)', hash)
  }

  at(path: string): TreeRow | undefined {
    return this.#select('folder = ? AND name = ?', parentOf(path), nameOf(path))[0]
  }

  /** The rows that follow `path` in the table. */
  after(path: string, limit: number): TreeRow[] {
    return this.#select(`(folder, name) > (?, ?) ORDER BY folder, name LIMIT ${limit}`, parentOf(path), nameOf(path))
  }

  pinnedInUnknownFolders(): TreeRow[] {
    return this.#select('pinned AND folder NOT IN (SELECT path FROM folders)')
  }

  /** Leaves out a path of which history cannot say what was there. */
  statesAt(paths: string[]): Map<string, FileState> {
    const rows = this.#db.all<{ key: number; state: string | null }>(
      `SELECT key, state FROM json_each(?) LEFT JOIN tree ON folder = value->>0 AND name = value->>1
       WHERE name IS NOT NULL OR value->>0 IN (SELECT path FROM folders)`,
      [JSON.stringify(paths.map((path) => [parentOf(path), nameOf(path)]))],
    )
    return new Map(rows.map(({ key, state }) => [paths[key] ?? '', parseState(state)]))
  }

  /** Those of the paths that ignore rules excluded when they were last seen. */
  ignoredAmong(paths: string[]): string[] {
    const rows = this.#db.all<{ key: number }>(
      'SELECT key FROM json_each(?) CROSS JOIN tree ON folder = value->>0 AND name = value->>1 WHERE ignored',
      [JSON.stringify(paths.map((path) => [parentOf(path), nameOf(path)]))],
    )
    return rows.map(({ key }) => paths[key] ?? '')
  }

  /** A row that was pinned stays so. */
  put(rows: TreeRow[]): void {
    this.#db.run(
      `INSERT INTO tree ${FROM_JSON} WHERE true ON CONFLICT DO UPDATE SET
       state = excluded.state, stamp = excluded.stamp, ignored = excluded.ignored, pinned = pinned OR excluded.pinned`,
      [jsonOf(rows)],
    )
    const gone = rows.filter(({ state }) => state === null)
    if (gone.length === 0) return
    const remove =
      'DELETE FROM tree WHERE NOT pinned AND (folder, name) IN (SELECT value->>0, value->>1 FROM json_each(?))'
    this.#db.run(remove, [jsonOf(gone)])
  }

  /** Adds the rows of paths that have none yet. */
  adopt(rows: TreeRow[]): void {
    this.#db.run(`INSERT OR IGNORE INTO tree ${FROM_JSON}`, [jsonOf(rows)])
  }

  /** Replaces a row, unless the queue has changed it since `old` was read. */
  refresh(old: TreeRow, { path, state, stamp, ignored }: TreeRow): void {
    const values = [JSON.stringify(state), stamp, Number(ignored), parentOf(path), nameOf(path)]
    const sql = 'UPDATE tree SET state = ?, stamp = ?, ignored = ? WHERE folder = ? AND name = ? AND state = ?'
    this.#db.run(sql, [...values, JSON.stringify(old.state)])
  }

  isKnown(folder: string): boolean {
    return this.#db.get('SELECT 1 FROM folders WHERE path = ?', [folder]) !== undefined
  }

  /** Whether a sweep looks at the rows in a folder, also at those that are not pinned. */
  isSwept(folder: string): boolean {
    return this.isKnown(folder) || this.#db.get('SELECT 1 FROM ignored_folders WHERE path = ?', [folder]) !== undefined
  }

  foldersWithRows(among: string[]): Set<string> {
    const sql = 'SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM tree WHERE folder = value)'
    return new Set(this.#db.all<{ value: string }>(sql, [JSON.stringify(among)]).map(({ value }) => value))
  }

  hasMoreBeneath(folder: string, count: number): boolean {
    return this.#db.get(`SELECT 1 FROM tree WHERE ${within('folder')} LIMIT 1 OFFSET ?2`, [folder, count]) !== undefined
  }

  /** Each known folder, with the digest of a listing that agreed with its rows, if there is one. */
  knownFolders(): Map<string, string | null> {
    return this.#digestsIn('folders')
  }

  /** The same of the folders that were known until a rule ignored them. A folder comes before those in it. */
  ignoredFolders(): Map<string, string | null> {
    return this.#digestsIn('ignored_folders')
  }

  markKnown(folders: [folder: string, digest: string | null][]): void {
    if (folders.length === 0) return
    const list = JSON.stringify(folders)
    this.#db.run('INSERT OR REPLACE INTO folders SELECT value->>0, value->>1 FROM json_each(?)', [list])
    this.#db.run('DELETE FROM ignored_folders WHERE path IN (SELECT value->>0 FROM json_each(?))', [list])
  }

  markIgnored(folder: string, digest: string | null = null): void {
    this.#db.run('INSERT OR REPLACE INTO ignored_folders VALUES (?, ?)', [folder, digest])
    this.#db.run('DELETE FROM folders WHERE path = ?', [folder])
  }

  /** Drops what is known beneath a folder that is gone, but for pinned rows. */
  forget(folder: string): void {
    this.#db.run(`DELETE FROM tree WHERE NOT pinned AND ${within('folder')}`, [folder])
    this.#db.run(`DELETE FROM folders WHERE ${within('path')}`, [folder])
    this.#db.run(`DELETE FROM ignored_folders WHERE ${within('path')}`, [folder])
  }

  /** Drops the known folders that have no row, as when one was stored before its parent, and went before that was. */
  forgetStrayFolders(): void {
    const folders = [...this.knownFolders().keys()].filter((folder) => folder !== '')
    const states = this.statesAt(folders)
    for (const folder of folders) if (!isFolder(states.get(folder))) this.forget(folder)
  }

  #digestsIn(table: 'folders' | 'ignored_folders'): Map<string, string | null> {
    const sql = `SELECT json_group_array(json_array(path, digest)) AS json FROM (SELECT * FROM ${table} ORDER BY path)`
    return new Map(JSON.parse(this.#db.get<{ json: string }>(sql)?.json ?? '[]') as [string, string | null][])
  }

  #select(condition: string, ...parameters: string[]): TreeRow[] {
    return this.#db.all<Columns>(`SELECT * FROM tree WHERE ${condition}`, parameters).map((row) => ({
      path: childOf(row.folder, row.name),
      state: parseState(row.state),
      stamp: row.stamp,
      ignored: Boolean(row.ignored),
      pinned: Boolean(row.pinned),
    }))
  }
}
