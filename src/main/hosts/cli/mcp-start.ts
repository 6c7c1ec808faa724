import { problemOf } from '../../mcp/server'
import type { McpServers } from '../../mcp/servers'
import { tell, warn } from './lines'

/** A run has one turn, so its servers get longer to start than the window's do. */
const PATIENCE_MS = 5000
const LOG_LINES = 12

/** Says which servers the turn has to go without, since there is no screen to look at. */
export async function startMcpServers(servers: McpServers, problems: string[]): Promise<void> {
  await servers.whenStarted(PATIENCE_MS)
  warn(problems)
  for (const { setting, state, log } of servers.all()) {
    if (state.kind === 'ready') continue
    const problem = problemOf(state)
    warn([`The MCP server ${setting.name} is not ready. ${problem}`])
    // The first line says only when it started.
    const said = log
      .text()
      .split('\n')
      .slice(1)
      .filter((line) => line.trim() && line !== problem)
    tell(said.slice(-LOG_LINES).map((line) => `    ${line}`))
  }
}
