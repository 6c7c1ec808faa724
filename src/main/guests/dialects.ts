// What the protocol has no field for, and each guest says in its own way.
import type { PlanEntry, ToolCallUpdate } from '@agentclientprotocol/sdk'
import { z } from 'zod'
import { mcpToolName } from '../permissions/mcp-rules'

const KEPT_CHARACTERS = 32_000

const codexSchema = z.object({
  kind: z.literal('execute'),
  // A model could add the other two to a command's input.
  rawInput: z.object({ server: z.string(), tool: z.string(), command: z.never().optional() }),
})
const geminiSchema = z.object({
  'gemini-cli': z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }),
})

/** Gives an MCP tool's call the name that rules know it by. Codex sends one as a command. */
export function withMcpName(facts: ToolCallUpdate): ToolCallUpdate {
  const codex = codexSchema.safeParse(facts).data?.rawInput
  if (codex) return { ...facts, kind: 'other', name: mcpToolName(codex.server, codex.tool) }
  const gemini = geminiSchema.safeParse(facts._meta).data?.['gemini-cli'].mcp
  return gemini ? { ...facts, name: mcpToolName(gemini.server_name, gemini.tool_name) } : facts
}

/** The MCP tools that a call may be of. opencode gives only the title SERVER_TOOL, which can split in several ways. */
export function mcpToolsOf({ name, kind, title }: ToolCallUpdate, servers: string[]): string[] {
  if (name?.startsWith('mcp__')) return [name]
  if (kind !== 'other' || !title || !/^[\w-]+$/.test(title)) return []
  return servers
    .filter((server) => title.startsWith(`${server}_`))
    .map((server) => mcpToolName(server, title.slice(server.length + 1)))
}

const terminalSchema = z.object({
  terminal_output_delta: z.object({ data: z.string() }).optional(),
  terminal_exit: z.object({ exit_code: z.int().nullish() }).optional(),
})
const earlierOutputSchema = z.object({ formatted_output: z.string() })

/** Codex sends a command's output piece by piece, and its status, beside the protocol's fields. */
export function withTerminalOutput(update: ToolCallUpdate, earlier: ToolCallUpdate): ToolCallUpdate {
  const { terminal_output_delta: piece, terminal_exit: exit } = terminalSchema.safeParse(update._meta).data ?? {}
  if (!piece && !exit) return update
  const before = earlierOutputSchema.safeParse(earlier.rawOutput).data?.formatted_output ?? ''
  const output = (before + (piece?.data ?? '')).slice(-KEPT_CHARACTERS)
  return { ...update, rawOutput: { formatted_output: output, exit_code: exit?.exit_code } }
}

const todosSchema = z.object({
  todos: z.array(
    z.object({ content: z.string(), status: z.enum(['pending', 'in_progress', 'completed', 'cancelled']) }),
  ),
})

/** opencode sends its plan as a tool's input. */
export const planOf = ({ rawInput, status }: ToolCallUpdate): Pick<PlanEntry, 'content' | 'status'>[] | undefined =>
  status === 'completed'
    ? todosSchema
        .safeParse(rawInput)
        .data?.todos.flatMap(({ content, status }) => (status === 'cancelled' ? [] : [{ content, status }]))
    : undefined
