import { z } from 'zod'
import type { Handlers } from '../../shared/command'
import { commands, type CommandName, type Reply } from '../../shared/contract'
import { messageOf, UserError, type Report } from '../support/errors'

export type SomeHandlers = Partial<Handlers<typeof commands>>

const isCommandName = (name: unknown): name is CommandName => typeof name === 'string' && Object.hasOwn(commands, name)

/** Checks a message from a renderer and runs it. Whatever goes wrong becomes the reply. */
export async function dispatch(handlers: SomeHandlers, name: unknown, input: unknown, log: Report): Promise<Reply> {
  if (!isCommandName(name)) return { ok: false, message: 'The window sent a command that Stet does not know.' }
  const parsed = commands[name].input.safeParse(input)
  if (!parsed.success)
    return { ok: false, message: `The input of ${name} is not valid.\n${z.prettifyError(parsed.error)}` }
  const handler = handlers[name] as ((input: unknown) => unknown) | undefined
  if (!handler) return { ok: false, message: 'No project is open.' }
  try {
    return { ok: true, value: await handler(parsed.data) }
  } catch (error) {
    if (!(error instanceof UserError)) log(`run ${name}`, error)
    return { ok: false, message: messageOf(error) }
  }
}
