import { z } from 'zod'
import { command } from './command'
import { formValuesSchema, type GuestQuestion } from './guest'

export type QuestionSubject =
  /** `input` is all of the call's arguments, as JSON. */
  | { kind: 'mcp'; server: string; tool: string; input: string; suggestedRule: string; isInDraft: boolean }
  /** `suggestedRule` is what "always allow" would save. */
  | {
      kind: 'command'
      command: string
      description?: string
      /** The piece of a longer line that made it ask. */
      part?: string
      suggestedRule?: string
      place: 'project' | 'draft' | 'guest'
    }
  | { kind: 'outside-read'; path: string }
  | GuestQuestion

/** A tool call that waits for permission. */
export interface Question {
  id: string
  conversation: string
  callId: string
  subject: QuestionSubject
}

const answerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('allow'), scope: z.enum(['once', 'conversation', 'project', 'everywhere']) }),
  z.object({ kind: z.literal('decline'), reason: z.string().optional() }),
  /** One of a guest's own answers, or its form filled in. */
  z.object({ kind: z.literal('choose'), id: z.string() }),
  z.object({ kind: z.literal('fill'), values: formValuesSchema }),
])
export type Answer = z.infer<typeof answerSchema>

export const questionCommands = {
  /** The open questions of every conversation. */
  'question.list': command<Question[]>()(z.object({})),
  'question.answer': command()(z.object({ id: z.string(), answer: answerSchema })),
}

export type QuestionEvent = { type: 'question.asked'; question: Question } | { type: 'question.closed'; id: string }
