// Puts the parts of drafts together for one project.
import type { SandboxSupport } from '../../../shared/draft'
import type { Settings } from '../../../shared/settings-schema'
import { createDraftFolders } from '../../drafts/draft-folders'
import type { DraftsThread } from '../../drafts/drafts-thread'
import type { DraftFolders } from '../../drafts/types'
import { OpenedWalls } from '../../permissions/opened-walls'
import { deniedAbsolutePaths, readRulesOf } from '../../permissions/path-rules'
import type { WriteHooks } from '../../permissions/write-hooks'
import type { Access } from '../../sandbox/types'
import type { ProjectSettings } from '../../settings/types'
import type { Store } from '../../store/store'
import type { Report } from '../../support/errors'
import type { Workspace } from '../../workspace/types'
import type { Decisions } from '../decisions'
import type { ReviewState } from '../review-state'
import { Checkpoints } from './checkpoints'
import { Checks } from './checks'
import { ContainedCommands } from './contained-commands'
import { DraftProblems } from './draft-problems'
import { DraftTurns } from './draft-turns'
import { Drafts } from './drafts'
import { DueChecks } from './due-checks'
import { OpenDrafts } from './open-drafts'
import { ProjectTurns } from './project-turns'
import { recoverDrafts } from './recovery'
import { RunReport } from './run-report'
import { Runs } from './runs'
import { SubDrafts } from './sub-drafts'

export interface Drafting {
  drafts: Drafts
  opened: OpenDrafts
  turns: DraftTurns
  projectTurns: ProjectTurns
  subDrafts: SubDrafts
  checkpoints: Checkpoints
  checks: Checks
  dueChecks: DueChecks
  problems: DraftProblems
  walls: OpenedWalls
  usage: DraftFolders['usage']
  sandboxSupport(): Promise<SandboxSupport>
  /** Resolves once what a crash left has been mended. */
  recovered: Promise<void>
  close(): Promise<void>
}

export interface DraftingOptions {
  store: Store
  workspace: Workspace
  settings: ProjectSettings
  hooks: WriteHooks
  /** Stet's own files that shells need. */
  resources?: string
  /** What `commands` is where the settings do not say. */
  defaultCommands?: Settings['commands']
  draftsThread?: DraftsThread
  report: Report
}

export function createDrafting(state: ReviewState, decisions: Decisions, options: DraftingOptions): Drafting {
  const { store, workspace, settings, hooks, resources, defaultCommands, report } = options
  const folders = createDraftFolders({
    ...{ workspace, store, settings, report },
    thread: options.draftsThread,
    readRules: () => readRulesOf(settings.current()),
    resources: resources === undefined ? [] : [resources],
  })
  const [runs, walls] = [new Runs(store.db), new OpenedWalls(store.db)]
  const sandboxSupport = async (): Promise<SandboxSupport> =>
    (await import('../../sandbox/detect')).detectSandbox(store.home)
  const accessFor = (conversation: string) => (): Access => ({
    hidden: deniedAbsolutePaths(settings.current()),
    allowed: walls.allowedFor(conversation, settings.current().sandbox),
  })

  async function sandboxKind(): Promise<SandboxSupport['kind'] | undefined> {
    const { kind } = await sandboxSupport()
    return kind === 'none' ? undefined : kind
  }

  const sandboxOutsideDrafts = async (): Promise<SandboxSupport['kind'] | undefined> =>
    (settings.current().commands ?? defaultCommands) === 'contained' ? sandboxKind() : undefined

  const opened = new OpenDrafts({ state, folders, runs, settings, projectRoot: workspace.root, accessFor, report })
  const checks = new Checks(folders, runs, workspace.root, accessFor, (id) => state.announceDraft(id))
  const commands = new ContainedCommands(folders, workspace, settings, report)
  const runReport = new RunReport(runs, checks, folders, settings)
  const drafts = new Drafts({ state, decisions, opened, checks, runs: runReport, workspace, report })
  const servers = { root: workspace.root, settings, report }
  // The spare copy serves every conversation, so it has only the walls open that the whole project has.
  const problems = new DraftProblems(state.store, workspace, { folders, access: accessFor('') }, servers)
  const turns = new DraftTurns(state, opened, walls, workspace, hooks, problems, sandboxKind)
  const dueChecks = new DueChecks(drafts, state, settings, report)
  const recovered = recoverDrafts(state, opened, folders).catch((error: unknown) => report('mend the drafts', error))

  return {
    ...{ drafts, opened, turns, checks, dueChecks, problems, walls, sandboxSupport, recovered },
    projectTurns: new ProjectTurns(workspace, commands, walls, accessFor, sandboxOutsideDrafts),
    subDrafts: new SubDrafts(state, turns, opened),
    checkpoints: new Checkpoints(store.db, state),
    usage: folders.usage,
    async close() {
      await Promise.all([recovered, dueChecks.close(), checks.stop(), problems.close(), commands.close()])
      await opened.close().finally(folders.close)
    },
  }
}
