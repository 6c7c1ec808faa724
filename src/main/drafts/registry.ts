import { mkdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Lock, Store } from '../store/store'
import { UserError } from '../support/errors'

const SCHEMA = `CREATE TABLE IF NOT EXISTS draft_folders (
  id INTEGER PRIMARY KEY, draft TEXT UNIQUE, is_open INTEGER NOT NULL, used INTEGER NOT NULL, size INTEGER NOT NULL
)`

/** A folder that nobody else can use or delete until `lock` is released. */
export interface Claim {
  id: number
  folder: string
  /** Holds the folder's contents in history. */
  holder: string
  lock: Lock
}

/** Which folder is whose, across processes. A row changes only under its folder's lock. */
export class Registry {
  readonly place: string
  readonly #store: Store

  constructor(store: Store) {
    store.db.exec(SCHEMA)
    this.#store = store
    this.place = join(realpathSync.native(store.folder), 'drafts')
  }

  /** Undefined when the draft has no folder. */
  claimOwn(draft: string): Claim | undefined {
    return this.#store.db.transaction(() => {
      const [id] = this.#ids('draft = ?', draft)
      const claim = id === undefined ? undefined : this.#tryToClaim(id)
      if (id === undefined || claim) return claim
      throw new UserError('This draft is in use, perhaps by another Stet process. Let that end, then try again.')
    })
  }

  /** The draft's own folder, else the free one that was used last, else a new one. */
  claimFor(draft: string): Claim & { wasOwn: boolean } {
    const { db } = this.#store
    mkdirSync(this.place, { recursive: true })
    let claim: Claim | undefined
    try {
      return db.transaction(() => {
        const wasOwn = (claim = this.claimOwn(draft)) !== undefined
        for (const id of this.#ids('draft IS NULL ORDER BY used DESC')) claim ??= this.#tryToClaim(id)
        while (!claim)
          claim = this.#tryToClaim(db.run('INSERT INTO draft_folders VALUES (NULL, NULL, 0, 0, 0)').lastInsertRowid)
        db.run('UPDATE draft_folders SET draft = ?, is_open = 1, used = ? WHERE id = ?', [draft, Date.now(), claim.id])
        return { ...claim, wasOwn }
      })
    } catch (error) {
      claim?.lock.release()
      throw error
    }
  }

  /** The idle folder that will be missed least. One that was never closed may hold what was not collected. */
  claimIdle(): Claim | undefined {
    return this.#store.db.transaction(() => {
      let claim: Claim | undefined
      for (const id of this.#ids('NOT is_open ORDER BY draft IS NOT NULL, used')) claim ??= this.#tryToClaim(id)
      return claim
    })
  }

  interrupted(): string[] {
    const rows = this.#store.db.all<{ id: number; draft: string }>('SELECT id, draft FROM draft_folders WHERE is_open')
    return rows.flatMap(({ id, draft }) => {
      const claim = this.#tryToClaim(id)
      claim?.lock.release()
      return claim ? [draft] : []
    })
  }

  totalSize(): number {
    return this.#store.db.get<{ size: number }>('SELECT total(size) AS size FROM draft_folders')?.size ?? 0
  }

  setSize({ id }: Claim, size: number): void {
    this.#store.db.run('UPDATE draft_folders SET size = ? WHERE id = ?', [size, id])
  }

  markClosed({ id }: Claim): void {
    this.#store.db.run('UPDATE draft_folders SET is_open = 0, used = ? WHERE id = ?', [Date.now(), id])
  }

  markFree({ id }: Claim): void {
    this.#store.db.run('UPDATE draft_folders SET draft = NULL, is_open = 0 WHERE id = ?', [id])
  }

  forget({ id }: Claim): void {
    this.#store.db.run('DELETE FROM draft_folders WHERE id = ?', [id])
  }

  #ids(condition: string, ...parameters: string[]): number[] {
    return this.#store.db
      .all<{ id: number }>(`SELECT id FROM draft_folders WHERE ${condition}`, parameters)
      .map(({ id }) => id)
  }

  #tryToClaim(id: number): Claim | undefined {
    const holder = `draft-folder-${id}`
    const lock = this.#store.tryLock(holder)
    return lock && { id, folder: join(this.place, String(id)), holder, lock }
  }
}
