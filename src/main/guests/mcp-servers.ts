// A guest starts the MCP servers itself, inside its own sandbox.
import type { McpServer } from '@agentclientprotocol/sdk'
import which from 'which'
import { z } from 'zod'
import type { Settings } from '../../shared/settings-schema'
import type { ServerInForce } from '../mcp/servers-in-force'
import { ruleOnMcpTool, serverKeyOf } from '../permissions/mcp-rules'
import type { CallFacts } from './calls'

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

const namedSchema = z.object({ server: z.string(), tool: z.string() })

/** What the rules say of a call that the guest names as an MCP tool's. */
export function rulingOnMcpCall(
  { name, kind, rawInput }: CallFacts,
  { permissions }: Settings,
): ReturnType<typeof ruleOnMcpTool> | undefined {
  const named = kind === 'execute' ? namedSchema.safeParse(rawInput).data : undefined
  const tool = name?.startsWith('mcp__') ? name : named && `mcp__${named.server}__${named.tool}`
  return tool === undefined ? undefined : ruleOnMcpTool(tool, permissions)
}
