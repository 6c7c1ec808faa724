import type { Origin } from '../history/timeline'
import type { Lock, Store } from '../store/store'
import type { Cause } from './types'

interface OpenRecording {
  cause: Cause
  /** Nobody waits for it: it runs in the background, or in the person's terminal. */
  isLive: boolean
  ownPaths?: string[]
  startedAt: number
}

type Running = OpenRecording & { run: number }

/** The commands that are running in this project, in any Stet process. */
export interface Recordings {
  /** Its entries carry `run`. */
  open(recording: Omit<OpenRecording, 'startedAt'>): { run: number; close(): void }
  /** Who most likely made a change that was found just now. */
  inferOrigin(): Origin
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

  function running(): Running[] {
    for (const { owner } of db.all<{ owner: number }>('SELECT DISTINCT owner FROM spans')) {
      if (owner !== own?.owner) lockOwner(owner)?.release()
    }
    return db
      .all<{ id: number; span: string }>('SELECT id, span FROM spans ORDER BY id')
      .map(({ id, span }) => ({ ...(JSON.parse(span) as OpenRecording), run: id }))
  }

  return {
    open(opened) {
      const recording: OpenRecording = { ...opened, startedAt: Date.now() }
      const values = [ownNumber(), JSON.stringify(recording)]
      const { lastInsertRowid: id } = db.run('INSERT INTO spans (owner, span) VALUES (?, ?)', values)
      return { run: id, close: () => void (own && db.run('DELETE FROM spans WHERE id = ?', [id])) }
    },
    inferOrigin: () => originOf(running()),
    close() {
      if (own) dropRecordingsOf(own.owner)
      own?.lock.release()
      own = undefined
    },
  }
}

const isYoung = ({ startedAt }: Running): boolean => Date.now() - startedAt <= LINGERING_MS

function originOf(all: Running[]): Origin {
  const isOldBackground = (each: Running): boolean => each.isLive && each.cause.author === 'command' && !isYoung(each)
  const recordings = all.filter((each) => !isOldBackground(each))
  // What follows on a command that the person has just typed is theirs, whatever was running already.
  const isLikely = (each: Running): boolean => !each.isLive || (each.cause.author === 'terminal' && isYoung(each))
  const likeliest = recordings.findLast(isLikely) ?? recordings.at(-1)
  // The card of an old background command still lists what changes meanwhile.
  if (!likeliest) return { author: 'outside', label: 'Changed outside Stet', run: all.at(-1)?.run }

  const { author, label } = likeliest.cause
  // Going back to a message undoes its conversation's entries, so a doubtful one is given to no conversation.
  const isLingering = likeliest.isLive && !isYoung(likeliest)
  const isContested = recordings.some(
    ({ cause, isLive }) => !isLive && cause.conversation !== likeliest.cause.conversation,
  )
  const { run, ownPaths } = likeliest
  const cause = { ...(isLingering || isContested ? { author, label } : likeliest.cause), run, ownPaths }
  if (recordings.length === 1) return cause
  const labels = [likeliest, ...recordings.filter((recording) => recording !== likeliest)].map(
    (recording) => recording.cause.label,
  )
  return { ...cause, label: `One of: ${labels.join(' · ')}`, ambiguous: true }
}
