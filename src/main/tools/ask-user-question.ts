import { z } from 'zod'
import type { FormField, FormValues } from '../../shared/form'
import { paragraphs } from '../text/words'
import type { Tool } from './types'

const OWN_WORDS = 'own-words'

const option = z.object({ label: z.string().trim().min(1).max(200), description: z.string().max(1000).optional() })
const question = z.object({
  question: z.string().trim().min(1).max(2000),
  options: z
    .array(option)
    .max(10)
    .refine((all) => new Set(all.map(({ label }) => label)).size === all.length, 'two options have the same label'),
  multiSelect: z.boolean().optional(),
})
const input = z.object({ questions: z.array(question).min(1).max(4) })

const fieldOf = ({ question: label, options, multiSelect }: z.infer<typeof question>, index: number): FormField => ({
  key: String(index),
  label,
  isRequired: false,
  type: options.length === 0 ? 'text' : multiSelect ? 'many' : 'one',
  choices: options.map((each) => ({ ...each, value: each.label })),
})

function answersInWords(fields: FormField[], values: FormValues): string {
  const answers = fields.map(({ key, label }) => `${label}\n→ ${[values[key] ?? '(no choice)'].flat().join('; ')}`)
  const own = values[OWN_WORDS]
  return paragraphs(...answers, own !== undefined && `In their own words: ${String(own)}`)
}

export const askUserQuestionTool: Tool<z.infer<typeof input>> = {
  name: 'AskUserQuestion',
  kind: 'read',
  input,
  description:
    'Asks the person up to four questions with choices, and waits. Use it for a decision that is theirs and that ' +
    'the project does not settle. Put the option that you recommend first. They can always answer in their own words.',
  summarise({ questions = [] }) {
    const subject = questions[0]?.question
    return { verb: 'Ask', aside: subject, subject }
  },
  needs: () => ({}),
  async run({ questions }, { permissions, callId, signal }) {
    const asked = questions.map(fieldOf)
    const own: FormField = { key: OWN_WORDS, label: 'Or in your own words', isRequired: false, type: 'text' }
    const fields = asked.some(({ type }) => type !== 'text') ? [...asked, own] : asked
    const answer = await permissions.ask(callId, { kind: 'form', asker: 'The agent', message: '', fields }, signal)
    signal.throwIfAborted()
    if (answer?.kind === 'fill') return { content: answersInWords(asked, answer.values) }
    const reason = answer?.kind === 'decline' && answer.reason
    return { content: paragraphs('There is no answer. Decide yourself, and say what you assumed.', reason) }
  },
}
