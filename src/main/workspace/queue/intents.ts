import type { Origin } from '../../history/timeline'
import type { Database } from '../../store/database'
import type { PlannedWrite } from './write-plan'

/** A change that is under way. One that outlives the queue's lock was cut short by a crash. */
export interface Intent {
  id: number
  origin: Origin
  steps: PlannedWrite[]
  /** A tool made the change, so its files are covered from now on. */
  pins: boolean
  /** False while nothing but temporary files can have been written. */
  started: boolean
}

export function addIntent(db: Database, { started, ...rest }: Omit<Intent, 'id'>): Intent {
  const values = [JSON.stringify(rest), Number(started)]
  return { ...rest, started, id: db.run('INSERT INTO intents (intent, started) VALUES (?, ?)', values).lastInsertRowid }
}

/** Stores the steps again, since staging has given them their identities. */
export function markStarted(db: Database, { id, origin, steps, pins }: Intent): void {
  db.run('UPDATE intents SET started = 1, intent = ? WHERE id = ?', [JSON.stringify({ origin, steps, pins }), id])
}

/** For recording a part of the change, which applies no review and takes no entry back. */
export function partOf(intent: Intent): Intent {
  const label = `${intent.origin.label} (cut short)`
  return { ...intent, origin: { ...intent.origin, label, reversal: undefined, tag: undefined } }
}

export function removeIntent(db: Database, { id }: Intent): void {
  db.run('DELETE FROM intents WHERE id = ?', [id])
}

export function openIntents(db: Database): Intent[] {
  return db
    .all<{ id: number; intent: string; started: number }>('SELECT * FROM intents ORDER BY id')
    .map(({ id, intent, started }) => ({ ...(JSON.parse(intent) as Intent), id, started: Boolean(started) }))
}

export const hasOpenIntent = (db: Database): boolean => db.get('SELECT 1 FROM intents') !== undefined

/** Differs between two moments when the queue, in any process, was at work in between. */
export function queueMark(db: Database): string {
  const sql = "SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'intents'), (SELECT count(*) FROM intents)"
  return JSON.stringify(db.get(sql))
}
