import type { z } from 'zod'

export interface Command<Schema extends z.ZodType = z.ZodType, Output = unknown> {
  readonly input: Schema
  /** Never set: it only carries the type of the answer. */
  readonly output?: Output
}

/** Declares a command: `command<Answer>()(inputSchema)`. */
export const command =
  <Output = void>() =>
  <Schema extends z.ZodType>(input: Schema): Command<Schema, Output> => ({ input })

export type OutputOf<C> = C extends Command<z.ZodType, infer Output> ? Output : never

/** What serves a group of commands. Inputs arrive validated. */
export type Handlers<Group extends Record<string, Command>> = {
  [Name in keyof Group]: (
    input: z.output<Group[Name]['input']>,
  ) => OutputOf<Group[Name]> | Promise<OutputOf<Group[Name]>>
}
