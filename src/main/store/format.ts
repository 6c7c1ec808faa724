import { UserError } from '../support/errors'
import type { Database } from './database'
import { toFormat2 } from './migrations/format-2'

export type Migration = (db: Database) => void

/** The first turns format 1 into format 2, and so on. A new table needs none: its feature creates it. */
const MIGRATIONS: Migration[] = [toFormat2]

const versionOf = (db: Database): number => db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0

/** Brings the database to the present format, whole or not at all. One of a newer format is not written to. */
export function upgrade(db: Database, file: string, migrations = MIGRATIONS): void {
  const present = migrations.length + 1
  const checkedVersion = (): number => {
    const version = versionOf(db)
    if (version <= present) return version
    throw new UserError(
      `This project's data was written by a newer Stet (format ${version}; this one reads up to ${present}). Update Stet. ${file} was left as it is.`,
    )
  }

  const found = checkedVersion()
  if (found === 0) db.exec('PRAGMA auto_vacuum = INCREMENTAL')
  // One that was brought back from a dump has its version, but not this.
  db.exec('PRAGMA journal_mode = WAL')
  if (found === present) return
  db.transaction(() => {
    // Another process may have got here first.
    const version = checkedVersion()
    if (version > 0) for (const migrate of migrations.slice(version - 1)) migrate(db)
    db.exec(`PRAGMA user_version = ${present}`)
  })
}
