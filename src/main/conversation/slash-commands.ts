import type { Prompt } from '../../shared/conversation'
import type { SlashCommand } from '../../shared/slash'

/** One kind of slash command, such as the prompts of MCP servers. */
export interface SlashSource {
  list(): SlashCommand[] | Promise<SlashCommand[]>
  /** Undefined for a name that is not this source's. */
  expand(name: string, rest: string): Promise<Prompt | undefined>
}

export interface SlashCommands {
  list(): Promise<SlashCommand[]>
  /** Null for a text that begins with no command, as one that begins with a path does. */
  expand(text: string): Promise<Prompt | null>
}

/** Of two commands with one name, the earlier source's counts. */
export function createSlashCommands(sources: SlashSource[]): SlashCommands {
  return {
    list: async () => (await Promise.all(sources.map(async (source) => source.list()))).flat(),
    async expand(text) {
      const [typed, name] = /^\/(\S+)/.exec(text) ?? []
      if (!typed || !name) return null
      for (const source of sources) {
        const prompt = await source.expand(name, text.slice(typed.length).trim())
        if (prompt) return prompt
      }
      return null
    },
  }
}
