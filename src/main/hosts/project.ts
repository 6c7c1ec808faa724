import type { Settings } from '../../shared/settings-schema'
import { createConversations } from '../conversation/conversations'
import { fileCommands } from '../conversation/file-commands'
import { mcpPrompts } from '../conversation/mcp-prompts'
import { createSlashCommands, type SlashCommands } from '../conversation/slash-commands'
import { McpServers } from '../mcp/servers'
import type { Providers } from '../providers/providers'
import { createDiagnostics } from '../diagnostics/diagnostics'
import { createPermissions } from '../permissions/permissions'
import { createReviews } from '../review/reviews'
import { createWriteHooks } from '../permissions/write-hooks'
import { createTerminals } from '../terminal/terminals'
import { installation } from './installation'
import { openProjectFiles, type ProjectFiles, type ProjectOptions } from './project-files'

export interface Project extends ProjectFiles {
  terminals: ReturnType<typeof createTerminals>
  diagnostics: ReturnType<typeof createDiagnostics>
  reviews: ReturnType<typeof createReviews>
  permissions: ReturnType<typeof createPermissions>
  conversations: ReturnType<typeof createConversations>
  providers: Providers
  mcp: McpServers
  slash: SlashCommands
}

export type Options = ProjectOptions & { providers?: Providers; defaultCommands?: Settings['commands'] }

export const openProject = async (options: Options): Promise<Project> =>
  projectAround(await openProjectFiles(options), options)

/** Wires the features together for one open project. */
export function projectAround(files: ProjectFiles, options: Options): Project {
  const { profile, providers = profile.providers, publish, report, defaultCommands, draftsThread } = options
  const { resources } = installation
  const { root, store, settings, workspace } = files

  const terminals = createTerminals({ workspace, settings, resources, publish, report })
  const diagnostics = createDiagnostics({ root, settings, report })
  const hooks = createWriteHooks({ workspace, settings })
  const reviews = createReviews({
    store,
    workspace,
    settings,
    hooks,
    diagnostics,
    resources,
    defaultCommands,
    draftsThread,
    publish,
    report,
  })
  const permissions = createPermissions({ store, settings, publish })
  const mcp = new McpServers({
    ...{ root, settings, publish, report },
    home: profile.home,
    version: installation.version,
    fetch: profile.fetch,
    environment: profile.environment,
  })
  const slash = createSlashCommands([fileCommands(root, profile.home, settings), mcpPrompts(mcp)])
  const conversations = createConversations({
    store,
    workspace,
    settings,
    reviews,
    permissions,
    terminals,
    mcp,
    providers,
    fetch: profile.fetch,
    publish,
    report,
  })

  /** From the top down, so that each part can still use those below it. */
  async function close(): Promise<void> {
    for (const part of [conversations, mcp, terminals, reviews, diagnostics, files]) {
      try {
        await part.close()
      } catch (error) {
        report('close the project', error)
      }
    }
  }

  return {
    ...files,
    terminals,
    diagnostics,
    reviews,
    permissions,
    conversations,
    providers,
    mcp,
    slash,
    close,
  }
}
