import { z } from 'zod'
import type { TodoStep } from '../../shared/conversation'
import type { Tool } from './types'

const input = z.object({
  todos: z
    .array(
      z.object({
        content: z.string().trim().min(1).max(500),
        status: z.enum(['pending', 'in_progress', 'completed']),
      }),
    )
    .max(100),
})

export const todoWriteTool = (show: (steps: TodoStep[]) => void): Tool<z.infer<typeof input>> => ({
  name: 'TodoWrite',
  kind: 'read',
  input,
  description:
    'Shows the person your list of steps, in place of the last one. Use it for work of three steps or more. ' +
    'Send the whole list whenever a step begins or ends, with one step in_progress. ' +
    'Mark a step completed only when it is wholly done.',
  summarise: () => ({ verb: 'Update the to-do list', isLookup: true }),
  needs: () => ({}),
  run({ todos }) {
    show(todos.map(({ content, status }) => ({ text: content, status })))
    const done = todos.filter(({ status }) => status === 'completed').length
    return Promise.resolve({ content: `The person sees the list: ${done} of ${todos.length} done.` })
  },
})
