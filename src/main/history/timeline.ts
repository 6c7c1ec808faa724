import type { Author, EntryFile, EntrySummary } from '../../shared/timeline'
import type { Database, SqlValue } from '../store/database'
import { UserError } from '../support/errors'
import { entryFileOf, parseState, type Change } from './file-state'
import { listFiles } from './listing'
import { pathsHolding } from './path-search'
import { undoingsOf, type Reversal, type Undoings } from './reversals'
import { within } from './tree'

/** What an entry says beside its files. */
export interface Origin {
  author: Author
  label: string
  conversation?: string
  turn?: string
  turnTitle?: string
  ambiguous?: boolean
  /** The command that was running. Only its timing ties the changes to it. */
  run?: number
  /** That command was started on these files, so their changes are known to be its own. */
  ownPaths?: string[]
  /** Git's HEAD before the change. */
  head?: string
  reversal?: Reversal
  /** Stored with the entry, so that whoever asked for the change can tell, also after a crash, whether it was made. */
  tag?: string
}

export interface RecordedChange extends Change {
  entry: number
  author: Author
  ambiguous: boolean
  inferred: boolean
}

export interface EntryFilter {
  after?: number
  before?: number
  conversation?: string
  /** The messages that began their turns. */
  turns?: string[]
  run?: number
  authors?: Author[]
  /** Keeps entries with a file whose path holds this text, or with `exact`, is it. Those files come first. */
  path?: string
  exact?: boolean
}

export interface EntryPage {
  newestFirst?: boolean
  limit?: number
  fileLimit?: number
}

/** `from` and `entries` say which entries. */
export type ChangeFilter = ({ from: number } | { entries: number[] }) & { paths?: string[] }

interface EntryColumns {
  id: number
  time: string
  author: Author
  label: string
  conversation: string | null
  turn: string | null
  turn_title: string | null
  ambiguous: number
  inferred: number
  first_id: number
  pruned: number
  file_count: number
}

interface ChangeColumns {
  entry: number
  path: string
  before: string | null
  after: string | null
  moved_from: string | null
  ignored: number
  from_uncovered: number
}

const FILE_COLUMNS = ['entry', 'path', 'before', 'after', 'moved_from', 'ignored', 'from_uncovered']
  .map((column) => `'${column}', ${column}`)
  .join()

const NO_LIMIT = -1
const CHANGES_PER_PAGE = 500

const changeOf = (row: ChangeColumns): Change => ({
  path: row.path,
  before: parseState(row.before),
  after: parseState(row.after),
  ignored: Boolean(row.ignored),
  fromUncovered: Boolean(row.from_uncovered),
})

const IN_LIST = 'IN (SELECT value FROM json_each(?))'

/** SQL for the changes of those entries, and its one value. */
const ofEntries = (filter: ChangeFilter): [string, SqlValue] =>
  'from' in filter ? ['entry >= ?', filter.from] : [`entry ${IN_LIST}`, JSON.stringify(filter.entries)]

/** SQL for the paths that a filter keeps, and its values. */
function pathMatch({ path, exact }: EntryFilter): [string, ...SqlValue[]] | undefined {
  if (path === undefined) return undefined
  return exact ? ['path = ?', path] : pathsHolding(path)
}

/** The list of entries. Only the latest can be replaced, by one that has grown from it. */
export class Timeline {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** Gives the new entry's id. Call it in a transaction. */
  append(origin: Origin, changes: Change[]): number {
    const listed = new Map(listFiles(changes).map((file) => [file.path, file]))
    const { author, label, conversation, turn, turnTitle, head, reversal, ambiguous, run, ownPaths } = origin
    const inferred = run !== undefined && (ambiguous || !changes.every(({ path }) => ownPaths?.includes(path)))
    const texts = [author, label, conversation, turn, turnTitle, head, reversal && JSON.stringify(reversal)]
    const { lastInsertRowid: id } = this.#db.run(
      `INSERT INTO entries (time, author, label, conversation, turn, turn_title, head, reversal, ambiguous, file_count, run, inferred)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      [
        new Date().toISOString(),
        ...texts.map((text) => text ?? null),
        Number(ambiguous ?? false),
        listed.size,
        run ?? null,
        Number(inferred),
      ],
    )
    const rows = changes.map(({ path, before, after, ignored = false, fromUncovered = false }) => {
      return [path, before, after, listed.get(path)?.movedFrom, listed.has(path), ignored, fromUncovered]
    })
    this.#db.run(
      'INSERT INTO changes SELECT ?, value->>0, value->>1, value->>2, value->>3, value->>4, value->>5, value->>6 FROM json_each(?)',
      [id, JSON.stringify(rows)],
    )
    if (origin.tag !== undefined) this.#db.run('INSERT INTO entry_tags VALUES (?, ?)', [origin.tag, id])
    return id
  }

  /** The entries of those tags that have one. */
  tagged(tags: string[]): Map<string, { id: number; isUndone: boolean }> {
    const sql = 'SELECT tag, entry FROM entry_tags WHERE tag IN (SELECT value FROM json_each(?)) ORDER BY entry'
    const rows = this.#db.all<{ tag: string; entry: number }>(sql, [JSON.stringify(tags)])
    const undone = rows[0] && this.#undone(rows[0].entry)
    return new Map(rows.map(({ tag, entry }) => [tag, { id: entry, isUndone: undone?.whole(entry) !== undefined }]))
  }

  /** 0 while there is none. */
  latestId(): number {
    return this.#db.get<{ id: number | null }>('SELECT max(id) AS id FROM entries')?.id ?? 0
  }

  /** An earlier id of an entry that has grown still finds it. Throws UserError when there is no such entry. */
  entry(id: number, fileLimit = NO_LIMIT): EntrySummary {
    const [entry] = this.entries({ after: id - 1 }, { limit: 1, fileLimit })
    if (!entry) throw new UserError(`There is no entry #${id} in this project's history.`)
    return entry
  }

  entries(
    filter: EntryFilter,
    { newestFirst, limit = NO_LIMIT, fileLimit = NO_LIMIT }: EntryPage = {},
  ): EntrySummary[] {
    const [match, ...paths] = pathMatch(filter) ?? []
    const conditions: [string, ...(SqlValue | undefined)[]][] = [
      ['id > ?', filter.after ?? 0],
      ['id < ?', filter.before],
      ['conversation = ?', filter.conversation],
      [`turn ${IN_LIST}`, filter.turns && JSON.stringify(filter.turns)],
      ['run = ?', filter.run],
      ['author IN (SELECT value FROM json_each(?))', filter.authors && JSON.stringify(filter.authors)],
      [`EXISTS (SELECT 1 FROM changes WHERE entry = id AND listed AND ${match})`, ...paths],
    ]
    const given = conditions.filter(([, value]) => value !== undefined)
    const rows = this.#db.all<EntryColumns>(
      `SELECT *, (SELECT coalesce(max(id), 0) + 1 FROM entries AS earlier WHERE earlier.id < entries.id) AS first_id
       FROM entries WHERE ${given.map(([sql]) => sql).join(' AND ')}
       ORDER BY id ${newestFirst ? 'DESC' : 'ASC'} LIMIT ?`,
      [...given.flatMap(([, ...values]) => values.map((value) => value ?? null)), limit],
    )
    if (rows.length === 0) return []

    const undone = this.#undone(rows.reduce((first, { id }) => Math.min(first, id), Infinity))
    return rows.map((row) => {
      const undoneBy = undone.whole(row.id)
      return {
        id: row.id,
        firstId: row.first_id < row.id ? row.first_id : undefined,
        time: row.time,
        author: row.author,
        label: row.label,
        conversation: row.conversation ?? undefined,
        turn: row.turn ?? undefined,
        turnTitle: row.turn_title ?? undefined,
        ambiguous: Boolean(row.ambiguous),
        pruned: Boolean(row.pruned),
        undoneBy,
        isPartlyUndone: (undoneBy === undefined && undone.partial(row.id).length > 0) || undefined,
        fileCount: row.file_count,
        files: this.#filesOf(row.id, filter, fileLimit),
      }
    })
  }

  /** Whether the path, or anything beneath it, has ever changed. */
  hasSeen(path: string): boolean {
    return this.#db.get(`SELECT 1 FROM changes WHERE ${within('path')} LIMIT 1`, [path]) !== undefined
  }

  headBefore(id: number): string | undefined {
    return this.#db.get<{ head: string | null }>('SELECT head FROM entries WHERE id = ?', [id])?.head ?? undefined
  }

  /** Oldest first, folders included. Without `paths` they are read a page at a time, so a caller may pause. */
  *changes(filter: ChangeFilter): Generator<RecordedChange> {
    const [chosen, entries] = ofEntries(filter)
    const paths = filter.paths ? [JSON.stringify(filter.paths)] : []
    const sql = `SELECT changes.*, author, ambiguous, inferred
      FROM changes ${filter.paths ? 'INDEXED BY changes_by_path' : ''} CROSS JOIN entries ON id = entry
      WHERE (entry, path) > (?, ?) AND ${chosen} ${filter.paths ? `AND path ${IN_LIST}` : ''}
      ORDER BY entry, path LIMIT ${filter.paths ? NO_LIMIT : CHANGES_PER_PAGE}`
    let last = { entry: 'from' in filter ? filter.from : 0, path: '' }
    for (let count = CHANGES_PER_PAGE; count === CHANGES_PER_PAGE;) {
      type Row = ChangeColumns & Pick<EntryColumns, 'author' | 'ambiguous' | 'inferred'>
      const rows = this.#db.all<Row>(sql, [last.entry, last.path, entries, ...paths])
      for (const row of rows) {
        const { entry, author, moved_from: movedFrom } = row
        const doubts = { ambiguous: Boolean(row.ambiguous), inferred: Boolean(row.inferred) }
        last = row
        yield { ...changeOf(row), entry, author, ...doubts, movedFrom: movedFrom ?? undefined }
      }
      count = rows.length
    }
  }

  /** The paths in a folder that those entries changed. */
  pathsIn(folder: string, filter: ChangeFilter): string[] {
    const [chosen, entries] = ofEntries(filter)
    const sql = `SELECT DISTINCT path FROM changes WHERE ${folder ? within('path') : "?1 = ''"} AND ${chosen}`
    return this.#db.all<{ path: string }>(sql, [folder, entries]).map(({ path }) => path)
  }

  /** The other ends of the renames of these paths. */
  otherNamesOf(paths: string[], filter: ChangeFilter): string[] {
    const [chosen, entries] = ofEntries(filter)
    const sql = `SELECT moved_from AS name FROM changes INDEXED BY changes_by_path WHERE path ${IN_LIST} AND moved_from IS NOT NULL AND ${chosen}
      UNION SELECT path FROM changes INDEXED BY changes_by_old_path WHERE moved_from ${IN_LIST} AND moved_from IS NOT NULL AND ${chosen}`
    const values = [JSON.stringify(paths), entries]
    return this.#db.all<{ name: string }>(sql, [...values, ...values]).map(({ name }) => name)
  }

  /** Those of the entries that changed one of some paths, or a file other than those. */
  entriesChanging(filter: ChangeFilter, paths: { anyOf: string[] } | { otherThan: string[] }): number[] {
    const [chosen, entries] = ofEntries(filter)
    const sql =
      'anyOf' in paths
        ? `SELECT DISTINCT entry FROM changes INDEXED BY changes_by_path WHERE ${chosen} AND path ${IN_LIST}`
        : `SELECT entry FROM (SELECT id AS entry FROM entries) AS each WHERE ${chosen}
           AND EXISTS (SELECT 1 FROM changes WHERE changes.entry = each.entry AND listed AND path NOT ${IN_LIST})`
    const list = JSON.stringify('anyOf' in paths ? paths.anyOf : paths.otherThan)
    return this.#db.all<{ entry: number }>(`${sql} ORDER BY entry`, [entries, list]).map(({ entry }) => entry)
  }

  /** Tells the changes of these entries that a later undo or rewind has taken back. */
  undoneChanges(entries: number[]): (change: RecordedChange) => boolean {
    const undone = this.#undone(Math.min(...entries))
    const hasChanged = (id: number, path: string): boolean =>
      this.#db.get('SELECT 1 FROM changes WHERE entry = ? AND path = ?', [id, path]) !== undefined
    return ({ entry, path }) =>
      undone.whole(entry) !== undefined || undone.partial(entry).some((id) => hasChanged(id, path))
  }

  #filesOf(id: number, filter: EntryFilter, limit: number): EntryFile[] {
    const [match, ...paths] = pathMatch(filter) ?? []
    // Thousands of rows cross from SQLite several times faster as one JSON array.
    const { json = '[]' } =
      this.#db.get<{ json: string }>(
        `SELECT json_group_array(json_object(${FILE_COLUMNS})) AS json FROM (
           SELECT * FROM changes WHERE entry = ? AND listed ORDER BY ${match ? `${match} DESC,` : ''} path LIMIT ?)`,
        [id, ...paths, limit],
      ) ?? {}
    const rows = JSON.parse(json) as ChangeColumns[]
    return rows.map((row) => entryFileOf(changeOf(row), row.moved_from))
  }

  #undone(after: number): Undoings {
    const rows = this.#db.all<{ id: number; reversal: string }>(
      'SELECT id, reversal FROM entries WHERE reversal IS NOT NULL AND id > ? ORDER BY id DESC',
      [after],
    )
    return undoingsOf(rows.map(({ id, reversal }) => [id, JSON.parse(reversal) as Reversal]))
  }
}
