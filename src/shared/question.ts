import { z } from 'zod'
import { command } from './command'
import { formValuesSchema, type FormQuestion } from './form'
import type { GuestQuestion } from './guest'
import { MOST_PLAN_CHARACTERS } from './text-limits'

/** What can be allowed once, for the conversation or by a rule. */
export type PermissionSubject =
  /** `input` is all of the call's arguments, as JSON. */
  | { kind: 'mcp'; server: string; tool: string; input: string; suggestedRule?: string; isInDraft: boolean }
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
  | { kind: 'host'; url: string; host: string; suggestedRule: string }

export type QuestionSubject = PermissionSubject | GuestQuestion | FormQuestion | { kind: 'plan'; plan: string }

export const isPermission = (subject: QuestionSubject): subject is PermissionSubject =>
  ['mcp', 'command', 'outside-read', 'host'].includes(subject.kind)

/** A tool call that waits for the person. */
export interface Question {
  id: string
  conversation: string
  callId: string
  subject: QuestionSubject
}

const answerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('allow'), scope: z.enum(['once', 'conversation', 'project', 'everywhere']) }),
  z.object({ kind: z.literal('decline'), reason: z.string().optional() }),
  /** One of a guest's own answers. */
  z.object({ kind: z.literal('choose'), id: z.string() }),
  z.object({ kind: z.literal('fill'), values: formValuesSchema }),
  /** `text` is the plan as the person leaves it. */
  z.object({
    kind: z.literal('plan'),
    isApproved: z.boolean(),
    text: z.string().trim().min(1, 'The plan is empty.').max(MOST_PLAN_CHARACTERS),
    comments: z.string().trim().max(MOST_PLAN_CHARACTERS),
  }),
])
export type Answer = z.infer<typeof answerSchema>

export const questionCommands = {
  /** The open questions of every conversation. */
  'question.list': command<Question[]>()(z.object({})),
  'question.answer': command()(z.object({ id: z.string(), answer: answerSchema })),
}

export type QuestionEvent = { type: 'question.asked'; question: Question } | { type: 'question.closed'; id: string }
