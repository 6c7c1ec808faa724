import { problemOf } from '../../mcp/server'
import type { McpServers } from '../../mcp/servers'
import { warn } from './lines'

/** A run has one turn, so its servers get longer to start than the window's do. */
const PATIENCE_MS = 5000

/** Says which servers the turn has to go without, since there is no screen to look at. */
export async function startMcpServers(servers: McpServers, problems: string[]): Promise<void> {
  await servers.whenStarted(PATIENCE_MS)
  const down = servers.all().filter(({ state }) => state.kind !== 'ready')
  const described = down.map(({ setting, state }) => `The MCP server ${setting.name} is not ready. ${problemOf(state)}`)
  warn([...problems, ...described])
}
