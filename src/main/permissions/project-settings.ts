import { join } from 'node:path'
import type { McpFileView } from '../../shared/mcp-settings'
import type { SettingsView } from '../../shared/settings'
import type { Settings, SettingsFile } from '../../shared/settings-schema'
import { UserError, type Report } from '../support/errors'
import { openMcpFile } from '../settings/mcp-file'
import { PROJECT_SETTINGS_PATH } from '../settings/parse'
import { openOwnRules, type OwnRules } from './own-rules'
import { anchorRule } from './path-rules'
import { ruleProblemsIn } from './rule-problems'
import { describeProblem, openSettingsSource, type SettingsEdit, type SettingsSource } from '../settings/settings-file'
import { openTrust, withoutPowers } from './trust'
import type { ProjectSettings } from '../settings/types'
import { combineSettings, type UserSettings } from '../settings/user-settings'

export interface ManagedSettings extends ProjectSettings {
  readonly projectSource: SettingsSource
  readonly ownRules: OwnRules
  view(): Required<SettingsView>
  answerTrust(fingerprint: string, trusted: boolean): void
  /** For the person's own edit, which needs no new answer. Call what it gives once that is written. */
  keepTrust(edit: SettingsEdit): () => void
}

interface Options {
  home: string
  root: string
  user: UserSettings
  /** Laid over both files, such as the rules of `--allow`. */
  overrides?: SettingsFile
  /** Unlike `overrides`, a list here replaces those of the files. */
  fixed?: Partial<Settings>
  /** Programs installed in the project that Stet would run once it is trusted. */
  programs: () => string[]
  report: Report
}

const withServers = (values: SettingsFile, { servers }: McpFileView): SettingsFile =>
  Object.keys(servers).length > 0 ? { ...values, mcpServers: { ...servers, ...values.mcpServers } } : values

export function openProjectSettings(options: Options): ManagedSettings {
  const { home, root, user, overrides = {}, fixed, programs, report } = options
  const projectSource = openSettingsSource(join(root, PROJECT_SETTINGS_PATH), 'project')
  const trust = openTrust({ home, root, programs, report })
  const ownRules = openOwnRules(home, root, report)
  const mcpFile = openMcpFile(root)
  const asked = (): SettingsFile => withServers(projectSource.view().values, mcpFile())
  const isTrusted = (): boolean => trust.view(asked()).status === 'trusted'
  let last: { inputs: readonly unknown[]; settings: Settings } | undefined

  function current(): Settings {
    const [own, { values }, shared] = [user.view().values, projectSource.view(), mcpFile()]
    const project = withServers(values, shared)
    const needsTrust =
      project.hooks ?? project.languageServers ?? project.checks ?? project.permissions?.allow ?? project.mcpServers
    const isProjectTrusted = Boolean(needsTrust) && trust.view(project).status === 'trusted'
    const allowed = ownRules.all()
    const inputs = [own, values, shared, isProjectTrusted, JSON.stringify(allowed)]
    // It is asked for several times in each tool call, and an unchanged file gives the same object.
    if (!last || inputs.some((input, index) => input !== last?.inputs[index]))
      last = {
        inputs,
        settings: combined(own, isProjectTrusted ? project : withoutPowers(project), {
          permissions: { allow: allowed },
        }),
      }
    return last.settings
  }

  function combined(...files: SettingsFile[]): Settings {
    const settings = { ...combineSettings(...files, overrides), ...fixed }
    const anchored = (list: 'allow' | 'deny'): string[] =>
      settings.permissions[list].flatMap((rule) => anchorRule(rule, root))
    return { ...settings, permissions: { allow: anchored('allow'), deny: anchored('deny') } }
  }

  function problem(): string | undefined {
    const invalid = [user.view(), projectSource.view()].find((file) => file.problem)
    return invalid?.problem && describeProblem(invalid.path, invalid.problem)
  }

  return {
    projectSource,
    ownRules,
    current,
    isTrusted,
    keepTrust({ values }) {
      const shared = mcpFile()
      return trust.carry(withServers(values.before, shared), withServers(values.after, shared))
    },
    view() {
      return {
        effective: current(),
        user: user.view(),
        project: projectSource.view(),
        mcpFile: mcpFile(),
        trust: trust.view(asked()),
        ownRules: ownRules.all(),
        ruleProblems: {
          user: ruleProblemsIn(user.view().values),
          project: ruleProblemsIn(projectSource.view().values),
        },
      }
    },
    problem,
    assertValid() {
      const found = problem()
      if (found) throw new UserError(found)
    },
    answerTrust: (fingerprint, trusted) => trust.answer(asked(), fingerprint, trusted),
    saveAllowRule(rule, reach) {
      if (reach === 'project') ownRules.add(rule)
      else user.set(['permissions', 'allow'], [...new Set([...(user.view().values.permissions?.allow ?? []), rule])])
      return Promise.resolve()
    },
  }
}
