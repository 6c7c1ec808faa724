import { randomUUID } from 'node:crypto'
import type { Publish } from '../../shared/contract'
import type { ProposalStatus, ProposalSummary } from '../../shared/review'
import type { Database } from '../store/store'
import { UserError } from '../support/errors'
import type { ContentHash } from '../support/hash'
import { Listeners, type Unsubscribe } from '../support/listeners'
import type { Cause, Workspace } from '../workspace/types'
import { kindOf, type Change } from './change'
import type { FileContent } from './types'

type Version = Omit<FileContent, 'bytes'>

export interface Proposal<Content = FileContent> {
  id: string
  conversation: string
  callId: string
  tool: string
  cause: Cause
  /** A hash of the call's input. */
  signature?: string
  revision: number
  status: ProposalStatus
  changes: Change<Content>[]
  rebased: boolean
  /** What the person changed in the proposed text, in words for the agent. */
  amendments: string[]
  /** It came after Stop, so the hooks before a write have yet to see it. */
  skippedHooks?: boolean
  /** The name under which history spares its contents from pruning, for as long as it is pending. */
  holder?: string
  remark?: string
  entry?: number
  /** It was written as part of a batch, so its entry holds other proposals too. */
  sharesEntry?: boolean
}

/** As stored: contents are named by hash, and kept by history. */
export type StoredProposal = Proposal<Version>

export const isPending = ({ status }: Proposal<unknown>): boolean => status === 'waiting' || status === 'staged'

export function summaryOf(proposal: Proposal<unknown>): ProposalSummary {
  const { id, conversation, callId, tool, revision, status, changes, rebased, remark, entry } = proposal
  const conflicts = isPending(proposal) ? changes.flatMap(({ conflict }) => conflict ?? []) : []
  const files = changes.map((change) => ({ path: change.path, change: kindOf(change), movedFrom: change.movedFrom }))
  const conflict = conflicts.join(' ') || undefined
  return { id, conversation, callId, tool, revision, status, files, conflict, rebased, remark, entry }
}

/** The table is the only record of a proposal's state, since another process may decide it too. */
export interface Proposals {
  get(id: string): StoredProposal
  all(conversation: string): StoredProposal[]
  /** Oldest first. Without a conversation, those of all. */
  pending(conversation?: string): StoredProposal[]
  /** Throws UserError when history has dropped the contents of a settled one. */
  load(proposal: StoredProposal): Promise<Proposal>
  /** Stores and announces a pending one with new contents, and lets go of those of its last revision. */
  offer(proposal: Proposal): Promise<Proposal>
  /** Adds its contents to those that it holds, for a card that is about to be settled with others than it had. */
  hold(proposal: Proposal): Promise<void>
  /** Stores and announces it. Once settled, it holds nothing. */
  save(proposal: StoredProposal): void
  forget(conversation: string): void
  onChange(listener: (conversation: string) => void): Unsubscribe
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS proposals (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL,
    pending INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS proposals_by_state ON proposals (pending, conversation)`

export function openProposals(options: { db: Database; contents: Workspace['contents']; publish: Publish }): Proposals {
  const { db, contents, publish } = options
  const changes = new Listeners<string>()
  /** The bytes of pending proposals, which the overlay needs at every read. */
  const loaded = new Map<string, Map<ContentHash, Buffer>>()
  db.exec(SCHEMA)

  const select = (where: string, ...parameters: string[]): StoredProposal[] =>
    db
      .all<{ body: string }>(`SELECT body FROM proposals WHERE ${where} ORDER BY position`, parameters)
      .map(({ body }) => JSON.parse(body) as StoredProposal)

  const contentsOf = ({ changes }: Proposal): FileContent[] =>
    changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())

  async function holdAs(holder: string, all: FileContent[]): Promise<void> {
    for (const { hash, bytes } of all) await contents.hold(holder, bytes, hash)
  }

  function release({ id, holder }: StoredProposal): void {
    loaded.delete(id)
    if (holder !== undefined) contents.release(holder)
  }

  function save(proposal: StoredProposal): void {
    const { id, conversation } = proposal
    const versionOf = (side: Version | null): Version | null => side && { hash: side.hash, mode: side.mode }
    const stored = proposal.changes.map((each) => ({
      ...each,
      before: versionOf(each.before),
      after: versionOf(each.after),
    }))
    db.run(
      `INSERT INTO proposals (id, conversation, pending, body) VALUES (?, ?, ?, ?) ON CONFLICT (id)
       DO UPDATE SET conversation = excluded.conversation, pending = excluded.pending, body = excluded.body`,
      [id, conversation, Number(isPending(proposal)), JSON.stringify({ ...proposal, changes: stored })],
    )
    if (!isPending(proposal)) release(proposal)
    publish({ type: 'review.proposal', proposal: summaryOf(proposal) })
    changes.emit(conversation)
  }

  return {
    get(id) {
      const [proposal] = select('id = ?', id)
      if (!proposal) throw new UserError('This card no longer exists.')
      return proposal
    },
    all: (conversation) => select('pending IN (0, 1) AND conversation = ?', conversation),
    pending: (conversation) =>
      conversation === undefined ? select('pending = 1') : select('pending = 1 AND conversation = ?', conversation),

    async load(proposal) {
      const known = loaded.get(proposal.id) ?? new Map<ContentHash, Buffer>()
      if (isPending(proposal)) loaded.set(proposal.id, known)
      const contentOf = async (version: Version | null): Promise<FileContent | null> => {
        if (!version) return null
        const bytes = known.get(version.hash) ?? (await contents.read(version.hash))
        known.set(version.hash, bytes)
        return { ...version, bytes }
      }
      const withContents = async (change: Change<Version>): Promise<Change> => ({
        ...change,
        before: await contentOf(change.before),
        after: await contentOf(change.after),
      })
      try {
        return { ...proposal, changes: await Promise.all(proposal.changes.map(withContents)) }
      } catch (error) {
        if (isPending(proposal)) throw error
        throw new UserError('History no longer holds the contents of this change.', { cause: error })
      }
    },

    async offer(proposal) {
      const held = { ...proposal, holder: `proposal:${randomUUID()}` }
      await holdAs(held.holder, contentsOf(held))
      loaded.set(held.id, new Map(contentsOf(held).map(({ hash, bytes }) => [hash, bytes])))
      save(held)
      if (proposal.holder !== undefined) contents.release(proposal.holder)
      return held
    },
    async hold(proposal) {
      const added = contentsOf(proposal).filter(({ hash }) => !loaded.get(proposal.id)?.has(hash))
      if (proposal.holder !== undefined) await holdAs(proposal.holder, added)
    },
    save,

    forget(conversation) {
      select('pending = 1 AND conversation = ?', conversation).forEach(release)
      db.run('DELETE FROM proposals WHERE pending IN (0, 1) AND conversation = ?', [conversation])
      changes.emit(conversation)
    },
    onChange: changes.add,
  }
}
