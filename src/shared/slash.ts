import { z } from 'zod'
import { command } from './command'
import type { Prompt } from './conversation'
import { MOST_PROMPT_CHARACTERS } from './text-limits'

/** What a message can begin with, as `/name`. */
export interface SlashCommand {
  name: string
  description: string
  /** What follows the name, such as `<file> [style]`. */
  usage: string
}

export const slashCommands = {
  'slash.list': command<SlashCommand[]>()(z.object({})),
  /** The message that a command stands for. Null for a text that begins with none. */
  'slash.expand': command<Prompt | null>()(z.object({ text: z.string().max(MOST_PROMPT_CHARACTERS) })),
}
