import { closeSync, fdatasync, openSync, writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import Connection from 'libsql'
import { codeOf, messageOf, UserError } from '../support/errors'
import { hasRoomFor, markFull } from './room'

/** libsql aborts the process on a boolean. Text ends at a NUL, so free text is best stored as JSON. */
export type SqlValue = string | number | Uint8Array | null

/** One connection. Every call is synchronous, and statements are prepared once. A BLOB is read as an ArrayBuffer. */
export interface Database {
  /** Runs statements that take no parameters, such as a schema. */
  exec(sql: string): void
  run(sql: string, parameters?: SqlValue[]): { changes: number; lastInsertRowid: number }
  get<Row>(sql: string, parameters?: SqlValue[]): Row | undefined
  all<Row>(sql: string, parameters?: SqlValue[]): Row[]
  /** All or nothing. Inside another it joins that one. */
  transaction<Result>(work: () => Result): Result
  hasRoomFor(bytes: number): boolean
  /** Throws UserError unless the disk can take that many more bytes. */
  assertRoomFor(bytes: number): void
  /** What is committed survives a crash of the process. After this it survives a power cut too. */
  flush(): Promise<void>
  close(): void
}

const BUSY_TIMEOUT_MS = 15_000

export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')

/** While this file exists, the database is known to be damaged. */
export const damageMarkOf = (file: string): string => `${file}-is-damaged`

/** SQLite would make the file readable by all. Its companion files take the mode that it has. */
export function connect(file: string, timeoutMs: number): Connection.Database {
  try {
    // Closing a descriptor drops this process's locks on a file, so one that exists is never opened here.
    closeSync(openSync(file, 'wx', 0o600))
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
  const connection = new Connection(file)
  connection.exec(`PRAGMA busy_timeout = ${timeoutMs}`)
  return connection
}

export function openDatabase(file: string): Database {
  const connection = connect(file, BUSY_TIMEOUT_MS)
  const statements = new Map<string, Connection.Statement<SqlValue[]>>()

  function guarded<Result>(work: () => Result): Result {
    // libsql aborts the process on some uses of a closed connection.
    if (!connection.open) throw new Error('The database is closed.')
    try {
      return work()
    } catch (error) {
      // A statement that failed is not reset, and would keep its old parameters.
      statements.clear()
      throw explained(error, file)
    }
  }

  function prepared(sql: string): Connection.Statement<SqlValue[]> {
    const statement = statements.get(sql) ?? connection.prepare<SqlValue[]>(sql)
    statements.set(sql, statement)
    return statement
  }

  // The array is bound whole: libsql takes a lone Buffer for a map of names.
  const bound = (parameters: SqlValue[]): SqlValue => parameters as unknown as SqlValue
  const exec = (sql: string): void => guarded(() => void connection.exec(sql))
  const all = <Row>(sql: string, parameters: SqlValue[] = []): Row[] =>
    guarded(() => prepared(sql).all(bound(parameters)) as Row[])

  exec('PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304; PRAGMA foreign_keys = ON')
  return {
    exec,
    all,
    // libsql's own `get` can answer with the row of an earlier call.
    get: <Row>(sql: string, parameters?: SqlValue[]) => all<Row>(sql, parameters)[0],
    run(sql, parameters = []) {
      const { changes, lastInsertRowid } = guarded(() => prepared(sql).run(bound(parameters)))
      return { changes, lastInsertRowid: Number(lastInsertRowid) }
    },
    transaction(work) {
      if (guarded(() => connection.inTransaction)) return work()
      try {
        exec('BEGIN IMMEDIATE')
        const result = work()
        exec('COMMIT')
        return result
      } finally {
        if (connection.inTransaction) exec('ROLLBACK')
      }
    },
    hasRoomFor: (bytes) => hasRoomFor(file, bytes),
    assertRoomFor(bytes) {
      if (!hasRoomFor(file, bytes)) throw writeFailure(file)
    },
    async flush() {
      // This is what `synchronous = FULL` would do, but off the thread. SQLite keeps no lock on the log.
      const log = openSync(`${file}-wal`, 'r+')
      await promisify(fdatasync)(log).finally(() => closeSync(log))
    },
    close() {
      statements.clear()
      if (connection.open) connection.close()
    },
  }
}

function explained(error: unknown, file: string): unknown {
  if (isDamage(error)) {
    writeFileSync(damageMarkOf(file), '', { mode: 0o600 })
    const message = `Stet's data for this project is damaged (${file}). Start Stet again: it will set the file aside and keep all of it that can be read.`
    return new UserError(message, { cause: error })
  }
  return /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN)/.test(codeOf(error) ?? '') ? writeFailure(file, error) : error
}

const WRITE_FAILURE = 'Stet could not save its data in'

/** By its words, since an error that comes from another thread has lost its class. */
export const isWriteFailure = (error: unknown): boolean => messageOf(error).includes(WRITE_FAILURE)

function writeFailure(file: string, cause?: unknown): UserError {
  markFull(file)
  const message = `${WRITE_FAILURE} ${file}. Check that the disk has room and that you may write there.`
  return new UserError(message, { cause })
}
