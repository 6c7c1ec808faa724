import type { Wall } from '../../shared/draft'
import type { Settings } from '../../shared/settings-schema'
import type { Database } from '../store/store'
import { UserError } from '../support/errors'

/** What the person has let contained commands reach, beside their settings. */
export class OpenedWalls {
  readonly #db: Database
  /** By conversation. `hasHadTurn` once a turn has begun with it open. */
  readonly #once = new Map<string, { wall: Wall; hasHadTurn: boolean }[]>()

  constructor(db: Database) {
    this.#db = db
    db.exec('CREATE TABLE IF NOT EXISTS opened_walls (wall TEXT PRIMARY KEY)')
  }

  ofProject(): Wall[] {
    const rows = this.#db.all<{ wall: string }>('SELECT wall FROM opened_walls ORDER BY rowid')
    return rows.map(({ wall }) => JSON.parse(wall) as Wall)
  }

  open(conversation: string, { kind, target, isFixed }: Wall, scope: 'once' | 'project'): void {
    if (isFixed) throw new UserError(`No contained command may reach ${target}. Run the command yourself instead.`)
    const wall = { kind, target }
    if (scope === 'project') this.#db.run('INSERT OR IGNORE INTO opened_walls VALUES (?)', [JSON.stringify(wall)])
    else this.#once.set(conversation, [...(this.#once.get(conversation) ?? []), { wall, hasHadTurn: false }])
  }

  close({ kind, target }: Wall): void {
    this.#db.run('DELETE FROM opened_walls WHERE wall = ?', [JSON.stringify({ kind, target })])
  }

  beginTurn(conversation: string): void {
    for (const opened of this.#once.get(conversation) ?? []) opened.hasHadTurn = true
  }

  endTurn(conversation: string): void {
    this.#once.set(conversation, this.#once.get(conversation)?.filter(({ hasHadTurn }) => !hasHadTurn) ?? [])
  }

  allowedFor(conversation: string, { hosts, read, write }: Settings['sandbox']): Settings['sandbox'] {
    const walls = [...this.ofProject(), ...(this.#once.get(conversation) ?? []).map(({ wall }) => wall)]
    const targets = (kind: Wall['kind']): string[] => walls.flatMap((wall) => (wall.kind === kind ? [wall.target] : []))
    return {
      hosts: [...hosts, ...targets('host')],
      read: [...read, ...targets('read')],
      write: [...write, ...targets('write')],
    }
  }
}
