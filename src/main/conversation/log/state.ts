import type { Usage } from '../../../shared/conversation'
import type { GuestSummary } from '../../../shared/guest'
import type { Effort, ReviewMode } from '../../../shared/settings-schema'
import type { Database } from '../../store/store'
import { UserError } from '../../support/errors'
import { searchable } from './tables'

export interface GuestState extends Omit<GuestSummary, 'title'> {
  /** The guest's own, which holds what it remembers. `cwd` is where it saw the draft. */
  session?: { id: string; cwd: string }
}

/** All that is stored of a conversation beside its log, its items and its unsent prompts. */
export interface ConversationState {
  /** Unset until the first prompt or a rename gives it one. */
  title?: string
  mode: ReviewMode
  isPlanning?: boolean
  /** Unset for the built-in one. */
  provider?: string
  /** Empty until one is chosen. */
  model: string
  effort: Effort | null
  usage: Omit<Usage, 'contextLimit' | 'isLimitAssumed'>
  /** Set when another agent works in it. Then the log stays empty. */
  guest?: GuestState
  /** The last timeline entry that the agent has heard of. Unset before the first prompt. */
  seenEntry?: number
  /** What the agent is to be told with the next request. */
  notes: string[]
  /** The id of the user item that began the latest turn. */
  turn?: string
  /** Set while a turn runs, so that one cut short by a crash can be told. */
  isMidTurn?: boolean
  /** The status item that offers a retry. */
  retryItem?: string
  /** Tells a process whether another has written here since it last did. */
  lastOwner?: string
}

export interface StoredConversation {
  id: string
  updatedAt: string
  state: ConversationState
}

type Row = { id: string; updatedAt: string; state: string }

const SELECT = 'SELECT id, updated_at AS updatedAt, state FROM conversations'
const parsed = (row: Row): StoredConversation => ({ ...row, state: JSON.parse(row.state) as ConversationState })

export const conversationExists = (db: Database, id: string): boolean =>
  db.get('SELECT 1 FROM conversations WHERE id = ?', [id]) !== undefined

export function readConversation(db: Database, id: string): StoredConversation {
  const row = db.get<Row>(`${SELECT} WHERE id = ?`, [id])
  if (!row) throw new UserError('That conversation no longer exists.')
  return parsed(row)
}

export function writeConversation(db: Database, { id, updatedAt, state }: StoredConversation): void {
  db.run(
    `INSERT INTO conversations (id, updated_at, state) VALUES (?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET updated_at = excluded.updated_at, state = excluded.state`,
    [id, updatedAt, JSON.stringify(state)],
  )
}

export function deleteConversation(db: Database, id: string): void {
  db.run('DELETE FROM conversations WHERE id = ?', [id])
}

/** Newest first. Each word of the query has to be in the title or in a message. */
export function listConversations(db: Database, query = ''): StoredConversation[] {
  const words = searchable(query).split(/\s+/).filter(Boolean)
  const isSaid = (id: string, word: string): boolean =>
    db.get('SELECT 1 FROM conversation_items WHERE conversation = ? AND instr(search, ?) LIMIT 1', [id, word]) !==
    undefined
  return db
    .all<Row>(`${SELECT} ORDER BY updated_at DESC, rowid DESC`)
    .map(parsed)
    .filter(({ id, state }) => words.every((word) => searchable(state.title ?? '').includes(word) || isSaid(id, word)))
}

const MOST_RECALLED = 100

/** What the person has sent lately in any conversation, newest first and each text once. */
export function recentPrompts(db: Database): string[] {
  // JSON, since the driver would end a text at a NUL.
  const sql = `SELECT item -> 'text' AS text FROM conversation_items
    WHERE search <> '' AND item ->> 'kind' = 'user' ORDER BY position DESC LIMIT ?`
  return [...new Set(db.all<{ text: string }>(sql, [MOST_RECALLED]).map(({ text }) => JSON.parse(text) as string))]
}
