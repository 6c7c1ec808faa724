// A guest starts the MCP servers itself, inside its own sandbox.
import type { McpServer } from '@agentclientprotocol/sdk'
import which from 'which'
import type { Settings } from '../../shared/settings-schema'
import type { ServerInForce } from '../mcp/servers-in-force'
import { ruleOnMcpTool, serverKeyOf } from '../permissions/mcp-rules'
import type { Ruling } from '../permissions/rules'
import type { CallFacts } from './calls'
import { mcpToolsOf } from './dialects'

const pairsOf = (record: Record<string, string>): { name: string; value: string }[] =>
  Object.entries(record).map(([name, value]) => ({ name, value }))

function described(server: ServerInForce): McpServer {
  const name = serverKeyOf(server.name)
  if (server.type !== 'stdio') return { type: server.type, name, url: server.url, headers: pairsOf(server.headers) }
  // The protocol wants a whole path. A relative one is left to the guest, which has the draft's files there.
  const command = (!/[\\/]/.test(server.command) && which.sync(server.command, { nothrow: true })) || server.command
  return { name, command, args: server.args, env: pairsOf(server.env) }
}

/** Stet's own servers, but for those that a rule denies as a whole. */
export const serversForGuest = (servers: ServerInForce[], settings: Settings): McpServer[] =>
  servers.map(described).filter(({ name }) => ruleOnMcpTool(`mcp__${name}__*`, settings.permissions).kind !== 'deny')

export const secretsOf = (servers: McpServer[]): string[] =>
  servers.flatMap((server) => ('type' in server ? server.headers : server.env).map(({ value }) => value))

/** The strictest that the rules say of the MCP tools that a call may be of. Undefined for any other call. */
export function rulingOnMcpCall(facts: CallFacts, servers: string[], { permissions }: Settings): Ruling | undefined {
  const rulings = mcpToolsOf(facts, servers).map((tool) => ruleOnMcpTool(tool, permissions))
  return rulings.find(({ kind }) => kind === 'deny') ?? rulings.find(({ kind }) => kind === 'ask') ?? rulings[0]
}
