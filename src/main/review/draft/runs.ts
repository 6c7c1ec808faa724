import type { DraftRun, Ending } from '../../../shared/draft'
import type { DraftStates, Fingerprint } from '../../drafts/types'
import { signatureOf } from '../../history/file-state'
import type { Database } from '../../store/store'
import { hashSync } from '../../support/hash'
import { hidesTestStatus, looksLikeATest } from './test-commands'

const MOST_RUNS = 200

/** Stored as JSON, so its shape is part of the format. */
export interface Run {
  command: string
  kind: DraftRun['kind']
  time: string
  status: Ending | 'running'
  /** Of all the files, as it found them. */
  fingerprint: Fingerprint
  /** Of the draft's own part in them, which tells why the whole no longer holds. */
  statesKey: string
  changedFiles: boolean
  lentWrites: string[]
  /** The guest that ran it. Then nothing is known of the files that it found. */
  reportedBy?: string
}

export const keyOfStates = (states: DraftStates): string =>
  hashSync(
    [...states]
      .map(([path, state]) => `${path}\0${signatureOf(state)}`)
      .sort()
      .join('\0'),
  )

/** What a run is measured against: the files that Apply would leave. */
export interface Present {
  fingerprint: Fingerprint
  keptKey: string
  proposedKey: string
}

function whyStale({ statesKey, changedFiles, reportedBy }: Run, { keptKey, proposedKey }: Present): string {
  if (reportedBy) return `${reportedBy} ran it, so Stet does not know which files it saw.`
  if (statesKey === keptKey) return 'The project has changed since.'
  if (statesKey === proposedKey) return 'It ran on changes that are now dropped, reworded or in conflict.'
  return changedFiles ? 'It changed files itself.' : 'The draft has changed since.'
}

export function viewOfRun(id: number, run: Run, present: Present, checks: string[]): DraftRun {
  const { command, kind, time, status, reportedBy } = run
  const isCheck = kind === 'check' || checks.includes(command)
  const isTest = isCheck || looksLikeATest(command)
  const isUntold = status === 0 && !isCheck && hidesTestStatus(command, { pipesFail: !reportedBy })
  const current = !reportedBy && run.fingerprint === present.fingerprint
  return {
    id,
    command,
    kind,
    time,
    status,
    isTest,
    isUntold,
    current,
    reportedBy,
    whyStale: current ? undefined : whyStale(run, present),
  }
}

/** The commands that ran in each draft. */
export class Runs {
  readonly #db: Database

  constructor(db: Database) {
    this.#db = db
    db.exec(`CREATE TABLE IF NOT EXISTS draft_runs (
        id INTEGER PRIMARY KEY, draft TEXT NOT NULL REFERENCES reviews (id) ON DELETE CASCADE,
        body TEXT NOT NULL, output TEXT NOT NULL
      );
      CREATE INDEX IF NOT EXISTS draft_runs_by_draft ON draft_runs (draft)`)
  }

  add(draft: string, run: Run, output: string): void {
    this.#db.run('INSERT INTO draft_runs (draft, body, output) VALUES (?, ?, ?)', [
      draft,
      JSON.stringify(run),
      JSON.stringify(output),
    ])
    const newest = `SELECT id FROM draft_runs WHERE draft = ?1 ORDER BY id DESC LIMIT ${MOST_RUNS}`
    this.#db.run(`DELETE FROM draft_runs WHERE draft = ?1 AND id NOT IN (${newest})`, [draft])
  }

  /** Oldest first. */
  of(draft: string): { id: number; run: Run }[] {
    const rows = this.#db.all<{ id: number; body: string }>(
      'SELECT id, body FROM draft_runs WHERE draft = ? ORDER BY id',
      [draft],
    )
    return rows.map(({ id, body }) => ({ id, run: JSON.parse(body) as Run }))
  }

  output(draft: string, id: number): string | undefined {
    const row = this.#db.get<{ output: string }>('SELECT output FROM draft_runs WHERE draft = ? AND id = ?', [
      draft,
      id,
    ])
    return row && (JSON.parse(row.output) as string)
  }
}
