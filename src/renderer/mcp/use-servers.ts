import type { McpServerView } from '../../shared/mcp'
import { useCommand, useCoreEvent, type Loaded } from '../ui'

/** The servers in force, kept up to date. To want them starts them. */
export function useMcpServers(isWanted: boolean): Loaded<McpServerView[]> {
  const servers = useCommand('mcp.list', isWanted ? {} : null)
  useCoreEvent('mcp.changed', servers.reload)
  useCoreEvent('settings.changed', servers.reload)
  return servers
}
