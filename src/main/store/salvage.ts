// Rows are copied inside SQLite, since libsql aborts the process on some damaged values.
import Connection from 'libsql'
import { codeOf } from '../support/errors'
import { connect, isDamage } from './database'
import { mendSalvaged, type Salvaging } from './mend-salvaged'

interface SchemaRow {
  type: string
  name: string
  sql: string
}

const LAST_KEY = 2 ** 40
const MOST_ROWS = 2 ** 24
/** After this many keys in a row that do not read, the steps over the damage double. */
const FAILURES_PER_DOUBLING = 100

/** Whether it went through. Damage may also break a constraint, or a table's definition. */
function attempt(work: () => unknown): boolean {
  try {
    work()
    return true
  } catch (error) {
    if (isDamage(error) || /^SQLITE_(ERROR|CONSTRAINT|MISMATCH|TOOBIG)/.test(codeOf(error) ?? '')) return false
    throw error
  }
}

/** Copies all the rows that the clause selects, or none. */
type Copy = (clause: string) => boolean

/** Narrows the range at damage, steps over it, and widens it again. */
function copyByRanges(copy: Copy, key: string, laterKeys: string[]): void {
  let [from, width, failures] = [0, 1, 0]
  while (from < LAST_KEY) {
    const range = width === 1 ? `${key} = ${from}` : `${key} BETWEEN ${from} AND ${from + width - 1}`
    if (copy(range)) {
      from += width
      width *= 2
      failures = 0
    } else if (width > 1) {
      width /= 2
    } else {
      if (laterKeys.length > 0) copyFromBothEnds(copy, range, laterKeys)
      from += 2 ** Math.floor(failures++ / FAILURES_PER_DOUBLING)
    }
  }
}

/** A key that is text cannot be stepped over, so this takes what comes before the damage, and what comes after. */
function copyFromBothEnds(copy: Copy, range: string, keys: string[]): void {
  for (const direction of ['ASC', 'DESC']) {
    const ordered = `${range} ORDER BY ${keys.map((key) => `${key} ${direction}`).join()}`
    if (!copy(`${ordered} LIMIT 1`)) continue
    for (let [count, step] = [1, MOST_ROWS]; step >= 1; step /= 2) {
      if (copy(`${ordered} LIMIT ${step} OFFSET ${count}`)) count += step
    }
  }
}

/** Whether all of it was read. */
function copyTable(db: Salvaging, { name, sql }: SchemaRow): boolean {
  const insert = `INSERT OR IGNORE INTO main."${name}" SELECT * FROM old."${name}" NOT INDEXED WHERE`
  const copy: Copy = (clause) => attempt(() => db.exec(`${insert} ${clause}`))
  if (copy('true')) return true
  const keys = db.all<SchemaRow>(`SELECT name, type FROM pragma_table_info('${name}', 'salvaged') WHERE pk ORDER BY pk`)
  const names = keys.map((key) => key.name)
  if (!sql.includes('WITHOUT ROWID')) copyByRanges(copy, 'rowid', [])
  else if (keys[0]?.type === 'INTEGER') copyByRanges(copy, keys[0].name, names.slice(1))
  else copyFromBothEnds(copy, 'true', names)
  return false
}

function copyAll(db: Salvaging, incomplete: Set<string>): void {
  const sql = `SELECT CAST(json_object('type', type, 'name', name, 'sql', sql) AS BLOB) AS json
    FROM old.sqlite_schema WHERE sql NOTNULL AND name NOT LIKE 'sqlite%'`
  const schema = db
    .all<{ json: ArrayBuffer }>(sql)
    .map(({ json }) => JSON.parse(Buffer.from(json).toString()) as SchemaRow)
  const create = (row: SchemaRow): boolean => attempt(() => db.exec(row.sql))
  for (const table of schema.filter(({ type }) => type === 'table')) {
    if (!create(table) || !copyTable(db, table)) incomplete.add(table.name)
  }
  schema.filter(({ type }) => type === 'index').forEach(create)
}

const attach = (file: string, name: string): string => `ATTACH '${file.replaceAll("'", "''")}' AS ${name}`

/**
 * Copies what reads of `file` into the new database `target`, and gives the tables that lost rows. Undefined when not
 * even the list of tables reads. Triggers are left to the feature that made them.
 */
export function salvage(file: string, target: string): string[] | undefined {
  // A connection that has answered a query keeps its file open until it is collected, and Windows moves no open file.
  const [writer, reader] = [connect(target, 0), new Connection(':memory:')]
  const db: Salvaging = {
    exec: (sql) => void writer.exec(sql),
    all: <Row>(sql: string) => reader.prepare(sql).all() as Row[],
  }
  const incomplete = new Set<string>()
  function fill(): void {
    writer.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF')
    reader.exec(attach(target, 'salvaged'))
    // `writable_schema` lets SQLite read a file that was cut short.
    for (const connection of [writer, reader]) connection.exec(`PRAGMA writable_schema = ON; ${attach(file, 'old')}`)
    copyAll(db, incomplete)
    const [header] = db.all<{ user_version: number }>('PRAGMA old.user_version')
    for (const connection of [writer, reader]) connection.exec('DETACH old')
    mendSalvaged(db, incomplete)
    writer.exec(`PRAGMA synchronous = FULL; PRAGMA user_version = ${header?.user_version}`)
  }
  try {
    return attempt(fill) ? [...incomplete] : undefined
  } finally {
    for (const name of ['old', 'salvaged']) attempt(() => reader.exec(`DETACH ${name}`))
    reader.close()
    writer.close()
  }
}
