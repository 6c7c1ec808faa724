import { randomUUID } from 'node:crypto'
import type { Prompt, PromptImage } from '../../../shared/conversation'
import type { Database } from '../../store/store'

export interface UnsentPrompt extends Prompt {
  /** Also the id of its item. */
  id: string
  /** It has left the queue and stands in the conversation. */
  isShown: boolean
}

/** Prompts that are stored but not yet in the log, so that no failure can lose one. */
export interface Outbox {
  add(prompt: Prompt): void
  /** Oldest first. */
  all(): UnsentPrompt[]
  queued(): { id: string; text: string }[]
  isEmpty(): boolean
  markShown(id: string): void
  remove(id: string): void
}

export function openOutbox(db: Database, conversation: string): Outbox {
  const select = <Row>(columns: string): Row[] =>
    db.all<Row>(`SELECT ${columns} FROM conversation_prompts WHERE conversation = ? ORDER BY position`, [conversation])
  type Row = { id: string; is_shown: number; text: string }

  return {
    add({ text, images }) {
      const values = [conversation, randomUUID(), JSON.stringify(text), JSON.stringify(images)]
      db.run('INSERT INTO conversation_prompts (conversation, id, text, images) VALUES (?, ?, ?, ?)', values)
    },
    all: () =>
      select<Row & { images: string }>('id, is_shown, text, images').map((row) => ({
        id: row.id,
        isShown: row.is_shown === 1,
        text: JSON.parse(row.text) as string,
        images: JSON.parse(row.images) as PromptImage[],
      })),
    queued: () =>
      select<Row>('id, is_shown, text').flatMap(({ id, is_shown, text }) =>
        is_shown ? [] : [{ id, text: JSON.parse(text) as string }],
      ),
    isEmpty: () => select('id').length === 0,
    markShown: (id) => void db.run('UPDATE conversation_prompts SET is_shown = 1 WHERE id = ?', [id]),
    remove: (id) => void db.run('DELETE FROM conversation_prompts WHERE id = ?', [id]),
  }
}
