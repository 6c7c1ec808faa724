import type { Handlers } from '../../../shared/command'
import type { mcpCommands, McpServerView } from '../../../shared/mcp'
import type { Settings } from '../../../shared/settings-schema'
import type { slashCommands } from '../../../shared/slash'
import { promptsOf } from '../../conversation/mcp-prompts'
import type { SlashCommands } from '../../conversation/slash-commands'
import type { McpServer } from '../../mcp/server'
import type { McpServers } from '../../mcp/servers'
import { ruleOnMcpTool } from '../../permissions/mcp-rules'
import type { ProjectSettings } from '../../settings/types'

function viewOf(server: McpServer, permissions: Settings['permissions']): McpServerView {
  const { setting, state, isSignedIn, offer } = server
  const tools = (offer?.tools ?? []).map(({ name, ownName, description }) => ({
    ...{ name, ownName, description },
    ruling: ruleOnMcpTool(name, permissions).kind,
  }))
  return { name: setting.name, state, isSignedIn, tools, prompts: promptsOf(server) }
}

export function mcpHandlers(servers: McpServers, settings: ProjectSettings): Handlers<typeof mcpCommands> {
  return {
    async 'mcp.list'() {
      await servers.start()
      return servers.all().map((server) => viewOf(server, settings.current().permissions))
    },
    'mcp.log': ({ name }) => servers.get(name).log.text(),
    'mcp.restart': ({ name }) => servers.get(name).restart(),
    'mcp.signIn': ({ name }) => servers.get(name).signIn(),
    'mcp.signOut': ({ name }) => servers.get(name).signOut(),
  }
}

export const slashHandlers = (slash: SlashCommands): Handlers<typeof slashCommands> => ({
  'slash.list': () => slash.list(),
  'slash.expand': ({ text }) => slash.expand(text),
})
