import type { Publish } from '../../shared/contract'
import type { Settings, SettingsFile } from '../../shared/settings-schema'
import { projectPrograms } from '../diagnostics/project-programs'
import type { DraftsThread } from '../drafts/drafts-thread'
import { moveOwnRules } from '../permissions/own-rules'
import { openProjectSettings, type ManagedSettings } from '../permissions/project-settings'
import { moveTrust } from '../permissions/trust'
import { openStore, type Store } from '../store/store'
import type { Report } from '../support/errors'
import type { Workspace } from '../workspace/types'
import { openWorkspace } from '../workspace/workspace'
import type { Profile } from './profile'
import { openWindowState } from './window-state'

export interface ProjectOptions {
  /** From `resolveProjectFolder`. */
  root: string
  profile: Profile
  /** Where the project's history is kept, when not in the profile's home. */
  dataHome?: string
  overrides?: SettingsFile
  fixed?: Partial<Settings>
  watch: boolean
  /** Given when a draft is about to be opened. The baseline then waits, so as not to slow the copy. */
  draftsThread?: DraftsThread
  publish: Publish
  report: Report
}

/** A project's files and their history: all that the commands without an agent need. */
export interface ProjectFiles {
  root: string
  home: string
  store: Store
  settings: ManagedSettings
  workspace: Workspace
  close(): Promise<void>
}

export async function openProjectFiles(options: ProjectOptions): Promise<ProjectFiles> {
  const {
    root,
    profile,
    dataHome: home = profile.home,
    overrides,
    fixed,
    watch,
    draftsThread,
    publish,
    report,
  } = options
  const programs = (): string[] => projectPrograms(root)
  const settings = openProjectSettings({ home, root, user: profile.userSettings, overrides, fixed, programs, report })
  const store = openStore({ home, root })
  try {
    if (store.move) openWindowState(profile.home, report).moveProject(store.move.from, root)
    if (store.move?.isCertain) for (const move of [moveTrust, moveOwnRules]) move(home, store.move.from, root, report)
    const defersBaseline = draftsThread !== undefined
    const workspace = await openWorkspace({ root, store, settings, publish, report, watch, defersBaseline })
    return { root, home, store, settings, workspace, close: () => workspace.close().finally(() => store.close()) }
  } catch (error) {
    store.close()
    throw error
  }
}
