import type { Origin } from '../history/timeline'
import type { Lock, Store } from '../store/store'
import type { Cause } from './types'

interface OpenRecording {
  cause: Cause
  /** Its changes show while it runs. */
  isLive: boolean
  startedAt: number
}

/** The commands that are running in this project, in any Stet process. */
export interface Recordings {
  /** Gives a function that closes the recording. */
  open(cause: Cause, isLive: boolean): () => void
  /** Who most likely made a change that was found just now. */
  inferOrigin(): Origin
  /** A command is running whose changes should make one entry. */
  isGathering(): boolean
  close(): void
}

/** Past this age a background command is likely a server, and a change is as likely the person's own. */
const LINGERING_MS = 10_000

const lockName = (owner: number): string => `spans-${owner}`

export function createRecordings(store: Store): Recordings {
  const { db } = store
  const dropRecordingsOf = (owner: number): void => void db.run('DELETE FROM spans WHERE owner = ?', [owner])
  let own: { owner: number; lock: Lock } | undefined

  /** A process holds the lock of its number, so the recordings of a number that is free were left by a crash. */
  function lockOwner(owner: number): Lock | undefined {
    const lock = store.tryLock(lockName(owner))
    if (lock) dropRecordingsOf(owner)
    return lock
  }

  function ownNumber(): number {
    for (let owner = 0; !own; owner++) {
      const lock = lockOwner(owner)
      if (lock) own = { owner, lock }
    }
    return own.owner
  }

  function running(): OpenRecording[] {
    for (const { owner } of db.all<{ owner: number }>('SELECT DISTINCT owner FROM spans')) {
      if (owner !== own?.owner) lockOwner(owner)?.release()
    }
    return db
      .all<{ span: string }>('SELECT span FROM spans ORDER BY id')
      .map(({ span }) => JSON.parse(span) as OpenRecording)
  }

  return {
    open(cause, isLive) {
      const recording: OpenRecording = { cause, isLive, startedAt: Date.now() }
      const values = [ownNumber(), JSON.stringify(recording)]
      const { lastInsertRowid: id } = db.run('INSERT INTO spans (owner, span) VALUES (?, ?)', values)
      return () => void (own && db.run('DELETE FROM spans WHERE id = ?', [id]))
    },
    inferOrigin: () => originOf(running()),
    isGathering: () => running().some(({ isLive }) => !isLive),
    close() {
      if (own) dropRecordingsOf(own.owner)
      own?.lock.release()
      own = undefined
    },
  }
}

function originOf(recordings: OpenRecording[]): Origin {
  const likeliest = recordings.findLast(({ isLive }) => !isLive) ?? recordings.at(-1)
  if (!likeliest) return { author: 'outside', label: 'Changed outside Stet' }

  const { author, label } = likeliest.cause
  // Going back to a message undoes its conversation's entries, so a doubtful one is given to no conversation.
  const isLingering = likeliest.isLive && Date.now() - likeliest.startedAt > LINGERING_MS
  const isContested = recordings.some(
    ({ cause, isLive }) => !isLive && cause.conversation !== likeliest.cause.conversation,
  )
  const cause = isLingering || isContested ? { author, label } : likeliest.cause
  if (recordings.length === 1) return cause
  const labels = [likeliest, ...recordings.filter((recording) => recording !== likeliest)].map(
    (recording) => recording.cause.label,
  )
  return { ...cause, label: `One of: ${labels.join(' · ')}`, ambiguous: true }
}
