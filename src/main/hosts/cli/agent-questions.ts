// An agent's own questions, put to the person at a terminal.
import type { FormField, FormValues } from '../../../shared/form'
import type { Answer, PermissionSubject, QuestionSubject } from '../../../shared/question'
import { printable } from './printable'

interface Terminal {
  show(text: string): void
  ask(prompt: string): Promise<string>
}

const numbered = (choices: { label: string }[]): string[] =>
  choices.map(({ label }, index) => `  ${index + 1}. ${label}`)

/** Undefined when what was typed is no answer to the field. */
function valueOf({ type, choices = [] }: FormField, typed: string): FormValues[string] | undefined {
  if (type === 'text') return typed
  if (type === 'number') return Number.isFinite(Number(typed)) ? Number(typed) : undefined
  if (type === 'boolean') return /^[yn]/i.test(typed) ? /^y/i.test(typed) : undefined
  const picks = typed.split(/[\s,]+/).map((number) => choices[Number(number) - 1]?.value)
  if (!picks.every((pick) => pick !== undefined)) return undefined
  return type === 'many' ? picks : picks.length === 1 ? picks[0] : undefined
}

const HINTS = {
  text: 'Your answer',
  number: 'A number',
  boolean: '[y]es or [n]o',
  one: 'Its number',
  many: 'Their numbers',
}

async function fill(field: FormField, { show, ask }: Terminal): Promise<FormValues[string] | undefined> {
  const { label, description, choices = [], type, isRequired } = field
  show(printable([description ? `${label}: ${description}` : label, ...numbered(choices)].join('\n')))
  for (;;) {
    const typed = await ask(`${HINTS[type]}${isRequired ? '' : ', or Enter to skip'}: `)
    const value = typed ? valueOf(field, typed) : undefined
    if (value !== undefined || (!typed && !isRequired)) return value
  }
}

/** The plan has been printed already, as a reply. */
async function answerPlan(text: string, { ask }: Terminal): Promise<Answer> {
  const typed = await ask('Approve the plan? [y]es, [n]o, or type what to change: ')
  if (/^(no?)?$/i.test(typed)) return { kind: 'decline' }
  const isApproved = /^y(es)?$/i.test(typed)
  return { kind: 'plan', isApproved, text, comments: isApproved ? '' : typed }
}

export async function answerAgent(
  question: Exclude<QuestionSubject, PermissionSubject>,
  terminal: Terminal,
): Promise<Answer> {
  if (question.kind === 'plan') return answerPlan(question.plan, terminal)
  if (question.kind === 'guest-call') {
    const { guest, title, detail, answers } = question
    const choices = answers.map(({ id, label }) => ({ value: id, label }))
    const label = [`${guest} asks: ${title}`, detail].filter(Boolean).join('\n')
    const id = await fill({ key: '', label, type: 'one', choices, isRequired: false }, terminal)
    return typeof id === 'string' ? { kind: 'choose', id } : { kind: 'decline' }
  }
  terminal.show(printable(`${question.asker} asks: ${question.message}`))
  const values: FormValues = {}
  for (const field of question.fields) {
    const value = await fill(field, terminal)
    if (value !== undefined) values[field.key] = value
  }
  return Object.keys(values).length > 0 ? { kind: 'fill', values } : { kind: 'decline' }
}
