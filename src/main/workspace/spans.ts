import type { Origin } from '../history/timeline'
import type { Lock, Store } from '../store/store'
import type { Cause } from './types'

interface OpenSpan {
  cause: Cause
  /** Its changes show while it runs. */
  isLive: boolean
  startedAt: number
}

/** The commands that are running in this project, in any Stet process. */
export interface Spans {
  /** Gives a function that closes the span. */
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

export function createSpans(store: Store): Spans {
  const { db } = store
  const dropSpansOf = (owner: number): void => void db.run('DELETE FROM spans WHERE owner = ?', [owner])
  let own: { owner: number; lock: Lock } | undefined

  /** A process holds the lock of its number, so the spans of a number that is free were left by a crash. */
  function claim(owner: number): Lock | undefined {
    const lock = store.tryLock(lockName(owner))
    if (lock) dropSpansOf(owner)
    return lock
  }

  function ownNumber(): number {
    for (let owner = 0; !own; owner++) {
      const lock = claim(owner)
      if (lock) own = { owner, lock }
    }
    return own.owner
  }

  function running(): OpenSpan[] {
    for (const { owner } of db.all<{ owner: number }>('SELECT DISTINCT owner FROM spans')) {
      if (owner !== own?.owner) claim(owner)?.release()
    }
    return db
      .all<{ span: string }>('SELECT span FROM spans ORDER BY id')
      .map(({ span }) => JSON.parse(span) as OpenSpan)
  }

  return {
    open(cause, isLive) {
      const span: OpenSpan = { cause, isLive, startedAt: Date.now() }
      const values = [ownNumber(), JSON.stringify(span)]
      const { lastInsertRowid: id } = db.run('INSERT INTO spans (owner, span) VALUES (?, ?)', values)
      return () => void (own && db.run('DELETE FROM spans WHERE id = ?', [id]))
    },
    inferOrigin: () => originOf(running()),
    isGathering: () => running().some(({ isLive }) => !isLive),
    close() {
      if (own) dropSpansOf(own.owner)
      own?.lock.release()
      own = undefined
    },
  }
}

function originOf(spans: OpenSpan[]): Origin {
  const likeliest = spans.findLast(({ isLive }) => !isLive) ?? spans.at(-1)
  if (!likeliest) return { author: 'outside', label: 'Changed outside Stet' }

  const { author, label } = likeliest.cause
  // Going back to a message undoes its conversation's entries, so a doubtful one is given to no conversation.
  const isLingering = likeliest.isLive && Date.now() - likeliest.startedAt > LINGERING_MS
  const isContested = spans.some(({ cause, isLive }) => !isLive && cause.conversation !== likeliest.cause.conversation)
  const cause = isLingering || isContested ? { author, label } : likeliest.cause
  if (spans.length === 1) return cause
  const labels = [likeliest, ...spans.filter((span) => span !== likeliest)].map((span) => span.cause.label)
  return { ...cause, label: `One of: ${labels.join(' · ')}`, ambiguous: true }
}
