import { mkdirSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { messageOf, UserError } from '../support/errors'
import { hashSync } from '../support/hash'
import { setAsideIfDamaged } from './damage'
import { openDatabase, type Database } from './database'
import { upgrade } from './format'
import { Locks, type Lock } from './lock'

export type { Database, SqlValue } from './database'
export type { Lock } from './lock'

/** What Stet keeps for one project. Each feature creates and owns its tables. */
export interface Store {
  readonly db: Database
  readonly home: string
  /** This project's data folder, which only its owner may enter. */
  readonly folder: string
  /** The database, for a worker that opens its own connection. */
  readonly file: string
  /** What the person should know about the opening, such as a damaged database that was set aside. */
  readonly warnings: string[]
  /** Undefined while anyone holds it, in this process or another. It dies with its process. */
  tryLock(name: string): Lock | undefined
  close(): void
}

/** `root` is absolute, with links resolved. Throws UserError for data of a newer format. */
export function openStore({ home, root }: { home: string; root: string }): Store {
  const readableName = basename(root).replace(/[^\w-]+/g, '_')
  const folder = resolve(home, 'projects', `${readableName.slice(0, 40)}-${hashSync(root).slice(0, 16)}`)
  const file = join(folder, 'stet.db')
  const locks = new Locks(join(folder, 'locks'))
  let opened: ReturnType<typeof openChecked>
  try {
    mkdirSync(join(folder, 'locks'), { recursive: true, mode: 0o700 })
    opened = locks.whileOpening(() => openChecked(file))
  } catch (error) {
    locks.close()
    if (error instanceof UserError) throw error
    throw new UserError(
      `Stet cannot keep its data in ${folder}: ${messageOf(error)}. Check that you may write there, or set STET_HOME to another folder.`,
      { cause: error },
    )
  }

  const { db, aside } = opened
  let isOpen = true
  return {
    db,
    home: resolve(home),
    folder,
    file,
    warnings: aside
      ? [`This project's history and conversations were damaged, so Stet began anew. The old data is kept in ${aside}.`]
      : [],
    tryLock: (name) => locks.tryLock(name),
    close() {
      if (!isOpen) return
      isOpen = false
      locks.close()
      try {
        // libsql lets go of a connection only when it is collected, too late for SQLite's own last checkpoint.
        db.exec('PRAGMA busy_timeout = 0')
        db.all('PRAGMA wal_checkpoint(TRUNCATE)')
      } finally {
        db.close()
      }
    },
  }
}

function openChecked(file: string): { db: Database; aside?: string } {
  const aside = setAsideIfDamaged(file)
  const db = openDatabase(file)
  try {
    upgrade(db, file)
  } catch (error) {
    db.close()
    throw error
  }
  return { db, aside }
}
