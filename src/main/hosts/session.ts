import { basename } from 'node:path'
import pLimit from 'p-limit'
import type { AppState } from '../../shared/app'
import type { Bridge, CoreEvent } from '../../shared/contract'
import { messageOf, type Report } from '../support/errors'
import { Listeners } from '../support/listeners'
import { openDemo } from './demo/demo'
import { dispatch, type SomeHandlers } from './dispatch'
import { describeFailure } from './error-log'
import { appHandlers } from './handlers/app'
import { guestHandlers } from './handlers/guest'
import { projectHandlers } from './handlers/project'
import { providerHandlers } from './handlers/provider'
import { announceSettings, followSettings, settingsHandlers } from './handlers/settings'
import { installation } from './installation'
import { openWindowState } from './window-state'
import type { Profile } from './profile'
import { openWindowProject, type WindowProject } from './window-project'
import { resolveProjectFolder } from './project-folder'

/** What one window shows: the first screen, or one open project. It outlives a reload of the window. */
export interface Session extends Bridge {
  /** The project that was open stays open when this one cannot be. */
  open(folder: string): Promise<void>
  /** Like `open`, but a failure is shown on the first screen. */
  openAtStart(folder: string): Promise<void>
  root(): string | undefined
  isDemo(): boolean
  /** Tells the window of what other windows have changed, such as a key or the recent projects. */
  announce(): Promise<void>
  /** The agent is in the middle of a turn. */
  isWorking(): boolean
  report: Report
  close(): Promise<void>
}

interface Options {
  profile: Profile
  host: AppState['host']
  chooseFolder?: () => Promise<string | undefined>
  raise?: () => void
  /** Takes the folders that the person opens here, where a host has more windows to show them in. */
  place?: (folder: string) => Promise<void>
}

export function createSession({ profile, host, chooseFolder, raise, place }: Options): Session {
  const events = new Listeners<CoreEvent>()
  const publish = events.emit
  const report: Report = (doing, error) => {
    profile.log(doing, error)
    publish({ type: 'app.problem', message: describeFailure(doing, error) })
  }
  const windowState = openWindowState(profile.home, report)
  const common = { profile, publish, report, watch: true, defaultCommands: 'contained' } as const
  const oneAtATime = pLimit(1)
  let shown: { project: WindowProject; isDemo: boolean } | undefined
  let openError: string | undefined
  let handlers: SomeHandlers
  let stopFollowingSettings: () => void

  async function state(): Promise<AppState> {
    const key = await profile.keys.status()
    const project = shown
      ? { root: shown.project.root, name: basename(shown.project.root), isDemo: shown.isDemo }
      : null
    const { version } = installation
    return {
      version,
      host,
      platform: process.platform,
      project,
      openError,
      recentProjects: windowState.recentProjects(),
      key,
    }
  }

  const announce = async (): Promise<void> => publish({ type: 'app.changed', state: await state() })

  function serveShown(): void {
    const settings = { userSettings: profile.userSettings, project: shown?.project, publish }
    const providers = providerHandlers(profile, () => {
      announceSettings(settings)
      return announce()
    })
    handlers = {
      ...app,
      ...providers,
      ...guestHandlers(profile, report),
      ...settingsHandlers(settings),
      ...(shown && projectHandlers(shown.project, report)),
    }
    stopFollowingSettings = followSettings(settings, report)
  }

  async function show(next: typeof shown): Promise<void> {
    await shown?.project.close()
    stopFollowingSettings()
    shown = next
    openError = undefined
    serveShown()
    await announce()
  }

  const open = (folder: string): Promise<void> =>
    oneAtATime(async () => {
      const root = await resolveProjectFolder(folder, profile.home)
      if (root === shown?.project.root) return
      const project = await openWindowProject({ ...common, root })
      windowState.noteProject(root)
      await show({ project, isDemo: false })
    })

  const app = appHandlers({
    state,
    announce,
    publish,
    windowState,
    keys: profile.keys,
    log: profile.log,
    chooseFolder,
    raise,
    diagnostics: async () => (await import('./doctor/doctor')).examine({ profile, host, root: shown?.project.root }),
    open: place ?? open,
    openDemo: () => oneAtATime(async () => show({ project: await openDemo(common), isDemo: true })),
    closeProject: () => oneAtATime(() => show(undefined)),
  })
  serveShown()

  return {
    async call(name, input, project) {
      // A command that arrives while a project opens waits for it.
      const ready = await oneAtATime(() => (!project || project === shown?.project.root ? handlers : undefined))
      if (!ready) return { ok: false, message: 'That project was closed meanwhile, so nothing was done.' }
      return dispatch(ready, name, input, profile.log)
    },
    subscribe(listener) {
      const unsubscribe = events.add(listener)
      return () => {
        unsubscribe()
        publish({ type: 'app.windowClosed' })
      }
    },
    open,
    openAtStart: (folder) =>
      open(folder).catch((error: unknown) => {
        openError = messageOf(error)
        return announce()
      }),
    root: () => shown?.project.root,
    isDemo: () => shown?.isDemo ?? false,
    announce,
    isWorking: () => shown?.project.conversations.list().some(({ activity }) => activity.kind !== 'idle') ?? false,
    report,
    close: () =>
      oneAtATime(async () => {
        stopFollowingSettings()
        await shown?.project.close()
        shown = undefined
      }),
  }
}
