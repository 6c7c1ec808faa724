// Rows are copied inside SQLite, since libsql aborts the process on some damaged values.
import type Connection from 'libsql'
import { codeOf } from '../support/errors'
import { connect, isDamage } from './database'
import { mendSalvaged } from './mend-salvaged'

interface SchemaRow {
  type: string
  name: string
  sql: string
}

const LAST_KEY = 2 ** 40
/** After this many keys in a row that do not read, the steps over the damage double. */
const FAILURES_PER_DOUBLING = 200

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

type Copy = (clause: string) => boolean

/** Narrows the range at damage, steps over it, and widens it again. */
function copyByRanges(copy: Copy, key: string): void {
  for (let [from, width, failures] = [0, 1, 0]; from < LAST_KEY;) {
    if (copy(width === 1 ? `${key} = ${from}` : `${key} BETWEEN ${from} AND ${from + width - 1}`)) {
      ;[from, width, failures] = [from + width, width * 2, 0]
    } else if (width > 1) width /= 2
    else from += 2 ** Math.floor(failures++ / FAILURES_PER_DOUBLING)
  }
}

/** A key that is text cannot be stepped over, so this takes what comes before the damage, and what comes after. */
function copyFromBothEnds(copy: Copy, keys: string[]): void {
  for (const direction of ['ASC', 'DESC']) {
    const order = keys.map((key) => `${key} ${direction}`).join()
    for (let [count, step] = [0, 2 ** 24]; step >= 1; step /= 2) {
      if (copy(`true ORDER BY ${order} LIMIT ${step} OFFSET ${count}`)) count += step
    }
  }
}

/** Whether all of it was read. */
function copyTable(connection: Connection.Database, { name, sql }: SchemaRow): boolean {
  const copy: Copy = (clause) =>
    attempt(() =>
      connection.exec(`INSERT OR IGNORE INTO main."${name}" SELECT * FROM old."${name}" NOT INDEXED WHERE ${clause}`),
    )
  if (copy('true')) return true
  const keySql = `SELECT name, type FROM pragma_table_info('${name}', 'main') WHERE pk ORDER BY pk`
  const keys = connection.prepare(keySql).all() as { name: string; type: string }[]
  if (!sql.includes('WITHOUT ROWID')) copyByRanges(copy, 'rowid')
  else if (keys[0]?.type === 'INTEGER') copyByRanges(copy, keys[0].name)
  else
    copyFromBothEnds(
      copy,
      keys.map((key) => key.name),
    )
  return false
}

function schemaOf(connection: Connection.Database): SchemaRow[] {
  const sql = `SELECT CAST(json_group_array(json_object('type', type, 'name', name, 'sql', sql)) AS BLOB) AS json
    FROM old.sqlite_schema WHERE sql NOTNULL AND name NOT LIKE 'sqlite%'`
  const rows = connection.prepare(sql).all() as { json: ArrayBuffer }[]
  return rows.flatMap(({ json }) => JSON.parse(Buffer.from(json).toString()) as SchemaRow[])
}

function copyAll(connection: Connection.Database, incomplete: Set<string>): void {
  const schema = schemaOf(connection)
  const create = ({ sql }: SchemaRow): boolean => attempt(() => connection.exec(sql))
  for (const table of schema.filter(({ type }) => type === 'table')) {
    if (!create(table) || !copyTable(connection, table)) incomplete.add(table.name)
  }
  schema.filter(({ type }) => type === 'index').forEach(create)
}

/**
 * Copies what reads of `file` into the new database `target`, and gives the tables that lost rows. Undefined when not
 * even the list of tables reads. Triggers are left to the feature that made them.
 */
export function salvage(file: string, target: string): string[] | undefined {
  const connection = connect(target, 0)
  const incomplete = new Set<string>()
  function fill(): void {
    connection.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF')
    // `writable_schema` lets SQLite read a file that was cut short.
    connection.exec(`PRAGMA writable_schema = ON; ATTACH '${file.replaceAll("'", "''")}' AS old`)
    copyAll(connection, incomplete)
    const [version] = connection.prepare('PRAGMA old.user_version').pluck().all() as number[]
    connection.exec('DETACH old')
    mendSalvaged(connection, incomplete)
    connection.exec(`PRAGMA synchronous = FULL; PRAGMA user_version = ${version}`)
  }
  try {
    return attempt(fill) ? [...incomplete] : undefined
  } finally {
    connection.close()
  }
}
