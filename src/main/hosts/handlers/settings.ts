import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import type { Handlers } from '../../../shared/command'
import type { Publish } from '../../../shared/contract'
import type { settingsCommands, SettingsScope, SettingsView } from '../../../shared/settings'
import { settingsFileSchema } from '../../../shared/settings-schema'
import { withoutGuestSecrets } from '../../guests/shown-settings'
import { bytesByHash, contentOf, stateOf } from '../../history/file-content'
import type { McpServers } from '../../mcp/servers'
import { withoutServerSecrets } from '../../mcp/shown-settings'
import { MCP_FILE_PATH } from '../../settings/mcp-file'
import { PROJECT_SETTINGS_PATH } from '../../settings/parse'
import type { ManagedSettings } from '../../permissions/project-settings'
import { withoutProviderSecrets } from '../../providers/shown-settings'
import { ruleProblemsIn } from '../../permissions/rule-problems'
import { combineSettings, type UserSettings } from '../../settings/user-settings'
import { UserError, type Report } from '../../support/errors'
import type { Unsubscribe } from '../../support/listeners'
import { resolvePath } from '../../workspace/paths'
import type { Workspace } from '../../workspace/types'

const POLL_MS = 1000

interface Options {
  userSettings: UserSettings
  project?: { settings: ManagedSettings; workspace: Workspace; mcp: Pick<McpServers, 'followSettings'> }
  publish: Publish
}

function viewOf({ userSettings, project }: Options): SettingsView {
  const user = userSettings.view()
  const view = project?.settings.view() ?? {
    effective: combineSettings(user.values),
    user,
    ruleProblems: { user: ruleProblemsIn(user.values) },
  }
  return withoutGuestSecrets(withoutProviderSecrets(withoutServerSecrets(view)))
}

export function announceSettings(options: Options): void {
  options.project?.mcp.followSettings()
  options.publish({ type: 'settings.changed', view: viewOf(options) })
}

/** Tells the window now, and whenever a settings file changes on disk. */
export function followSettings(options: Options, report: Report): Unsubscribe {
  const { userSettings, project } = options
  const ofProject = project
    ? [project.settings.projectSource.path, project.settings.ownRules.path, join(project.workspace.root, MCP_FILE_PATH)]
    : []
  const paths = [userSettings.path, ...ofProject]
  const changed = (): void => {
    try {
      announceSettings(options)
    } catch (error) {
      report('read the settings', error)
    }
  }
  for (const path of paths) watchFile(path, { interval: POLL_MS, persistent: false }, changed)
  changed()
  return () => paths.forEach((path) => unwatchFile(path, changed))
}

export function settingsHandlers(options: Options): Handlers<typeof settingsCommands> {
  function openProject(): NonNullable<Options['project']> {
    if (!options.project) throw new UserError('No project is open.')
    return options.project
  }

  /** A project's settings are one of its files, so they go through the queue and onto the timeline. */
  async function setInProject(key: string[], value: unknown): Promise<void> {
    const { settings, workspace } = openProject()
    const edit = settings.projectSource.edit(key, value)
    const { before, after } = edit
    if (before?.equals(after)) return
    const keepTrust = settings.keepTrust(edit)
    const { path } = resolvePath(workspace.root, PROJECT_SETTINGS_PATH)
    if (path === undefined)
      throw new UserError(`${PROJECT_SETTINGS_PATH} leads out of the project. Change it in an editor.`)
    const [old, next] = [before ? await contentOf(before) : null, await contentOf(after)]
    const change = { path, before: stateOf(old), after: stateOf(next) }
    await workspace.apply([change], { author: 'user', label: `Change the setting ${key.join('.')}` }, bytesByHash(next))
    keepTrust()
  }

  /** One that is in the file already may stay, so that others can be added and removed beside it. */
  function refuseDeadRules(scope: SettingsScope, [section, list = '']: string[], value: unknown): void {
    const { data: added } = settingsFileSchema.safeParse({ [section ?? '']: { [list]: value } })
    const known = viewOf(options).ruleProblems[scope] ?? []
    const dead = ruleProblemsIn(added ?? {}).find(({ rule }) => !known.some((each) => each.rule === rule))
    if (dead) throw new UserError(`${dead.rule} could never match, so it was not saved. ${dead.problem}`)
  }

  return {
    'settings.view': () => viewOf(options),
    async 'settings.set'({ scope, key, value }) {
      refuseDeadRules(scope, key, value)
      if (scope === 'user') options.userSettings.set(key, value)
      else await setInProject(key, value)
      announceSettings(options)
    },
    'settings.removeOwnRule'({ rule }) {
      openProject().settings.ownRules.remove(rule)
      announceSettings(options)
    },
    'settings.trust'({ fingerprint, trusted }) {
      openProject().settings.answerTrust(fingerprint, trusted)
      announceSettings(options)
    },
  }
}
