import { openHistory } from '../../history/history'
import type { Origin } from '../../history/timeline'
import { openDatabase } from '../../store/database'
import { serveThread } from '../../support/threads'
import { readerOf } from '../stored-copies'
import { accessFor } from '../tracked-project'
import { openIntents } from './intents'
import { record } from './record'

export type RecordJobs = {
  /** Turns a stored intent, all of which was written, into an entry. `inferred` is the origin of unswept changes. */
  record(place: { root: string; databaseFile: string }, intentId: number, inferred: Origin): number
}

serveThread({
  record({ root, databaseFile }, intentId, inferred) {
    const db = openDatabase(databaseFile)
    try {
      const intent = openIntents(db).find(({ id }) => id === intentId)
      if (!intent) throw new Error(`There is no intent ${intentId}.`)
      const project = accessFor({ root, history: openHistory(db, readerOf({ root })) }, intent.origin)
      return record(project, intent, intent.steps, () => inferred)
    } finally {
      db.close()
    }
  },
} satisfies RecordJobs)
