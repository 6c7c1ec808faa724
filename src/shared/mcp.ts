import { z } from 'zod'
import { command } from './command'
import type { SlashCommand } from './slash'

/** The tool that calls those which a conversation did not begin with. */
export const MCP_CALL = 'McpCall'

export type McpServerState =
  | { kind: 'starting' }
  | { kind: 'ready' }
  /** `url` is the page at which the person is signing in. */
  | { kind: 'needs-sign-in'; url?: string; problem?: string }
  | { kind: 'failed'; problem: string }

export interface McpServerView {
  name: string
  state: McpServerState
  isSignedIn: boolean
  /** `name` is the model's name for it, and its rule. */
  tools: { name: string; ownName: string; description: string; ruling: 'allow' | 'ask' | 'deny' }[]
  prompts: SlashCommand[]
}

const byName = z.object({ name: z.string() })

export const mcpCommands = {
  /** The servers in force. Asking starts them. */
  'mcp.list': command<McpServerView[]>()(z.object({})),
  'mcp.log': command<string>()(byName),
  'mcp.restart': command()(byName),
  /** Gives the page to open in a browser. */
  'mcp.signIn': command<string>()(byName),
  'mcp.signOut': command()(byName),
}

export type McpEvent = { type: 'mcp.changed' } | { type: 'mcp.logged'; name: string }
