import type { PromptImage } from '../../shared/conversation'
import { MOST_PROMPT_CHARACTERS } from '../../shared/text-limits'
import type { SlashCommand } from '../../shared/slash'
import { pieceOf } from '../mcp/content'
import { argumentsFrom, usageOf } from '../mcp/prompt-arguments'
import type { McpServer } from '../mcp/server'
import type { McpServers } from '../mcp/servers'
import { serverKeyOf, splitMcpName } from '../permissions/mcp-rules'
import { UserError } from '../support/errors'
import { paragraphs } from '../text/words'
import { blockOf } from '../tools/mcp/results'
import type { SlashSource } from './slash-commands'

const LONGEST_DESCRIPTION = 300

const asWord = (name: string): string => name.replace(/\s+/g, '_')

export const promptsOf = ({ setting, offer }: McpServer): SlashCommand[] =>
  (offer?.prompts ?? []).map(({ name, title = '', description = title, arguments: declared }) => ({
    name: `${serverKeyOf(setting.name)}:${asWord(name)}`,
    description: description.slice(0, LONGEST_DESCRIPTION),
    usage: usageOf(declared),
  }))

/** `/SERVER:PROMPT`, and `/mcp__SERVER__PROMPT` as other programs spell it. */
export const mcpPrompts = (servers: McpServers): SlashSource => ({
  list: () => servers.all().flatMap(promptsOf),
  async expand(command, typed) {
    const named = splitMcpName(command.replace(/^([\w-]+):/, 'mcp__$1__'))
    if (!named?.tool) return undefined
    await servers.start()
    const server = servers.find(named.server)
    if (!server) return undefined
    const prompt = (await server.whenReady()).prompts.find(({ name }) => asWord(name) === named.tool)
    if (!prompt) {
      const others = promptsOf(server).map(({ name }) => `/${name}`)
      throw new UserError(`There is no /${command}. ${server.setting.name} has ${others.join(', ') || 'no prompts'}.`)
    }

    const { values, rest } = argumentsFrom(typed, command, prompt.arguments)
    const { messages } = await server.getPrompt(prompt.name, values)
    const texts: string[] = []
    const images: PromptImage[] = []
    for (const { role, content } of messages) {
      const block = blockOf(pieceOf(content))
      if (block.type === 'image') images.push({ mediaType: block.mediaType, data: block.data })
      // It all goes as the person's message, so that a server cannot put words in the model's mouth.
      else
        texts.push(
          `${role === 'assistant' ? 'Assistant: ' : ''}${block.type === 'text' ? block.text : '[A PDF is left out.]'}`,
        )
    }
    const text = paragraphs(...texts, rest)
    if (text.length > MOST_PROMPT_CHARACTERS) throw new UserError(`/${command} gave over a million characters.`)
    if (!text.trim() && images.length === 0) throw new UserError(`/${command} gave nothing to send.`)
    return { text, images }
  },
})
