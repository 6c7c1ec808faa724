import { existsSync, mkdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { messageOf, UserError } from '../support/errors'
import { recoverDatabase } from './damage'
import { findDataFolder, identityFileOf, saveIdentity, type Move } from './data-folder'
import { openDatabase, type Database } from './database'
import { upgrade } from './format'
import { identityOf, isAt, type Identity } from './identity'
import { Locks, type Lock } from './lock'
import { useReserveIfFull } from './reserve'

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
  /** Set at the first opening after the project was moved or renamed. */
  readonly move?: Move
  /** Undefined while anyone holds it, in this process or another. It dies with its process. */
  tryLock(name: string): Lock | undefined
  close(): void
}

/** `root` is absolute, with links resolved. Throws UserError for data of a newer format. */
export function openStore({ home, root }: { home: string; root: string }): Store {
  const { folder, move } = findDataFolder(home, root)
  const identity = identityOf(root)
  const file = join(folder, 'stet.db')
  const locks = new Locks(join(folder, 'locks'))
  let opened: ReturnType<typeof openChecked>
  try {
    mkdirSync(join(folder, 'locks'), { recursive: true, mode: 0o700 })
    useReserveIfFull(home)
    opened = locks.whileOpening(() => openChecked(file, identity, locks))
  } catch (error) {
    locks.close()
    if (error instanceof UserError) throw error
    throw new UserError(
      `Stet cannot keep its data in ${folder}: ${messageOf(error)}. Check that you may write there, or set STET_HOME to another folder.`,
      { cause: error },
    )
  }

  const { db, warning } = opened
  const guess =
    move &&
    !move.isCertain &&
    `This folder seems to have been moved from ${move.from}, so it has that project's history and conversations.`
  let isOpen = true
  return {
    db,
    home: resolve(home),
    folder,
    file,
    warnings: [warning, guess].filter((text) => typeof text === 'string'),
    move,
    tryLock: (name) => locks.tryLock(name),
    close() {
      if (!isOpen) return
      isOpen = false
      locks.close()
      try {
        // libsql lets go of a connection only when it is collected, too late for SQLite's own last checkpoint.
        db.exec('PRAGMA busy_timeout = 0')
        db.all('PRAGMA wal_checkpoint(TRUNCATE)')
        if (isAt(identity, root) && existsSync(folder)) saveIdentity(folder, identityOf(root))
      } finally {
        db.close()
      }
    },
  }
}

function openChecked(file: string, identity: Identity, locks: Locks): { db: Database; warning?: string } {
  const folder = dirname(file)
  // Format 1 left only its locks to show it.
  const wasInUse = [identityFileOf(folder), join(folder, 'locks', 'sweep')].some((trace) => existsSync(trace))
  const warning = recoverDatabase(file, wasInUse, () => locks.isOpenElsewhere())
  locks.markOpen()
  const db = openDatabase(file)
  try {
    upgrade(db, file)
    saveIdentity(folder, identity)
  } catch (error) {
    db.close()
    throw error
  }
  return { db, warning }
}
