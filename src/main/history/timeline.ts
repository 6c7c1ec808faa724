import type { Author, EntryFile, EntrySummary } from '../../shared/timeline'
import type { Database, SqlValue } from '../store/database'
import { UserError } from '../support/errors'
import { entryFileOf, parseState, type Change } from './file-state'
import { listFiles } from './listing'
import { undoneBy, type Reversal } from './reversals'
import { within } from './tree'

/** What an entry says beside its files. */
export interface Origin {
  author: Author
  label: string
  conversation?: string
  turn?: string
  turnTitle?: string
  ambiguous?: boolean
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
}

export interface EntryFilter {
  after?: number
  before?: number
  conversation?: string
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
export type ChangeFilter = ({ from: number } | { entries: number[] }) & { path?: string }

interface EntryColumns {
  id: number
  time: string
  author: Author
  label: string
  conversation: string | null
  turn: string | null
  turn_title: string | null
  reversal: string | null
  ambiguous: number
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
}

const NO_LIMIT = -1
const CHANGES_PER_PAGE = 500

const changeOf = (row: ChangeColumns): Change => ({
  path: row.path,
  before: parseState(row.before),
  after: parseState(row.after),
  ignored: Boolean(row.ignored),
})

const pathMatch = (exact = false): string => (exact ? 'path = ?' : 'instr(lower(path), lower(?)) > 0')

/** The append-only list of entries. */
export class Timeline {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
  }

  /** Gives the new entry's id. Call it in a transaction. */
  append(origin: Origin, changes: Change[]): number {
    const listed = new Map(listFiles(changes).map((file) => [file.path, file]))
    const { author, label, conversation, turn, turnTitle, head, reversal, ambiguous } = origin
    const texts = [author, label, conversation, turn, turnTitle, head, reversal && JSON.stringify(reversal)]
    const { lastInsertRowid: id } = this.#db.run(
      `INSERT INTO entries (time, author, label, conversation, turn, turn_title, head, reversal, ambiguous, file_count)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      [new Date().toISOString(), ...texts.map((text) => text ?? null), Number(ambiguous ?? false), listed.size],
    )
    const rows = changes.map(({ path, before, after, ignored = false }) => {
      return [path, before, after, listed.get(path)?.movedFrom, listed.has(path), ignored]
    })
    this.#db.run(
      'INSERT INTO changes SELECT ?, value->>0, value->>1, value->>2, value->>3, value->>4, value->>5 FROM json_each(?)',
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
    return new Map(rows.map(({ tag, entry }) => [tag, { id: entry, isUndone: undone?.(entry) !== undefined }]))
  }

  /** 0 while there is none. */
  latestId(): number {
    return this.#db.get<{ id: number | null }>('SELECT max(id) AS id FROM entries')?.id ?? 0
  }

  /** Throws UserError when there is no such entry. */
  entry(id: number, fileLimit = NO_LIMIT): EntrySummary {
    const [entry] = this.entries({ after: id - 1, before: id + 1 }, { fileLimit })
    if (!entry) throw new UserError(`There is no entry #${id} in this project's history.`)
    return entry
  }

  entries(
    filter: EntryFilter,
    { newestFirst, limit = NO_LIMIT, fileLimit = NO_LIMIT }: EntryPage = {},
  ): EntrySummary[] {
    const conditions: [string, SqlValue | undefined][] = [
      ['id > ?', filter.after ?? 0],
      ['id < ?', filter.before],
      ['conversation = ?', filter.conversation],
      ['author IN (SELECT value FROM json_each(?))', filter.authors && JSON.stringify(filter.authors)],
      [`EXISTS (SELECT 1 FROM changes WHERE entry = id AND listed AND ${pathMatch(filter.exact)})`, filter.path],
    ]
    const given = conditions.filter(([, value]) => value !== undefined)
    const rows = this.#db.all<EntryColumns>(
      `SELECT * FROM entries WHERE ${given.map(([sql]) => sql).join(' AND ')}
       ORDER BY id ${newestFirst ? 'DESC' : 'ASC'} LIMIT ?`,
      [...given.map(([, value]) => value ?? null), limit],
    )
    if (rows.length === 0) return []

    const undone = this.#undone(rows.reduce((first, { id }) => Math.min(first, id), Infinity))
    return rows.map((row) => {
      const reversal = JSON.parse(row.reversal ?? '{}') as Partial<{ undid: number[] }>
      return {
        id: row.id,
        time: row.time,
        author: row.author,
        label: row.label,
        conversation: row.conversation ?? undefined,
        turn: row.turn ?? undefined,
        turnTitle: row.turn_title ?? undefined,
        ambiguous: Boolean(row.ambiguous),
        pruned: Boolean(row.pruned),
        undid: reversal.undid,
        undoneBy: undone(row.id),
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

  /** Oldest first, folders included. They are read a page at a time, so a caller may pause in a long run. */
  *changes(filter: ChangeFilter): Generator<RecordedChange> {
    const ids = 'from' in filter ? [] : [JSON.stringify(filter.entries)]
    const paths = filter.path === undefined ? [] : [filter.path]
    const sql = `SELECT changes.*, author, ambiguous FROM changes JOIN entries ON id = entry
      WHERE (entry, path) > (?, ?)
      ${ids.length > 0 ? 'AND entry IN (SELECT value FROM json_each(?))' : ''} ${paths.length > 0 ? 'AND path = ?' : ''}
      ORDER BY entry, path LIMIT ${CHANGES_PER_PAGE}`
    let last = { entry: 'from' in filter ? filter.from : 0, path: '' }
    for (let count = CHANGES_PER_PAGE; count === CHANGES_PER_PAGE;) {
      const values = [last.entry, last.path, ...ids, ...paths]
      const rows = this.#db.all<ChangeColumns & Pick<EntryColumns, 'author' | 'ambiguous'>>(sql, values)
      for (const row of rows) {
        const { entry, author, ambiguous, moved_from: movedFrom } = row
        last = row
        yield { ...changeOf(row), entry, author, ambiguous: Boolean(ambiguous), movedFrom: movedFrom ?? undefined }
      }
      count = rows.length
    }
  }

  #filesOf(id: number, { path, exact }: EntryFilter, limit: number): EntryFile[] {
    const paths = path === undefined ? [] : [path]
    const rows = this.#db.all<ChangeColumns>(
      `SELECT * FROM changes WHERE entry = ? AND listed
       ORDER BY ${paths.length > 0 ? `${pathMatch(exact)} DESC,` : ''} path LIMIT ?`,
      [id, ...paths, limit],
    )
    return rows.map((row) => entryFileOf(changeOf(row), row.moved_from))
  }

  #undone(after: number): ReturnType<typeof undoneBy> {
    const rows = this.#db.all<{ id: number; reversal: string }>(
      'SELECT id, reversal FROM entries WHERE reversal IS NOT NULL AND id > ? ORDER BY id DESC',
      [after],
    )
    return undoneBy(rows.map(({ id, reversal }) => [id, JSON.parse(reversal) as Reversal]))
  }
}
