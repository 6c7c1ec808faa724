import { randomUUID } from 'node:crypto'
import type { TranscriptWriter } from './agent'

/** A remark of Stet's own in the conversation. */
export const say = (view: Pick<TranscriptWriter, 'put'>, text: string): void =>
  view.put({ kind: 'status', id: randomUUID(), tone: 'info', text, canRetry: false })
