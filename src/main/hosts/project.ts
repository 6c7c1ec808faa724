import type { Settings } from '../../shared/settings-schema'
import { createConversations } from '../conversation/conversations'
import { createAnthropicModel } from '../providers/anthropic'
import type { Model } from '../providers/model'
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
}

/** Wires the features together for one open project. */
export async function openProject(
  options: ProjectOptions & { model?: Model; defaultCommands?: Settings['commands'] },
): Promise<Project> {
  const { profile, publish, report, defaultCommands } = options
  const { resources } = installation
  const files = await openProjectFiles(options)
  const { root, store, settings, workspace } = files

  const model =
    options.model ??
    createAnthropicModel({
      async access() {
        // The credentials come first: they wait for the login shell, which may also name the endpoint.
        const { key, token, headers } = await profile.keys.current()
        const { ANTHROPIC_BASE_URL: baseUrl, ANTHROPIC_WORKSPACE_ID: workspace } = process.env
        return { key, token, headers, workspace, baseUrl: baseUrl || settings.current().baseUrl }
      },
      fetch: profile.fetch,
    })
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
    publish,
    report,
  })
  const permissions = createPermissions({ settings, publish })
  const conversations = createConversations({
    store,
    workspace,
    settings,
    reviews,
    permissions,
    terminals,
    model,
    publish,
    report,
  })

  /** From the top down, so that each part can still use those below it. */
  async function close(): Promise<void> {
    for (const part of [conversations, terminals, reviews, diagnostics, files]) {
      try {
        await part.close()
      } catch (error) {
        report('close the project', error)
      }
    }
  }

  return { ...files, terminals, diagnostics, reviews, permissions, conversations, close }
}
