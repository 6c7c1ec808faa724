import { ensureHome } from '../../settings/home'
import { messageOf, UserError, type Report } from '../../support/errors'
import { takeCredentials, type Credentials } from '../credentials'
import { describeFailure, logPathOf, openErrorLog } from '../error-log'
import { installation } from '../installation'
import { obstacleOn } from '../machine'
import { outliveReaders } from '../process-events'
import type { Profile } from '../profile'
import type { ProjectOptions } from '../project-files'
import { resolveProjectFolder } from '../project-folder'
import { parseInvocation, USAGE, UsageError, type Invocation } from './arguments'

type ProjectInvocation = Exclude<Invocation, { command: 'help' | 'version' }>

const complain = (message: string): void => void process.stderr.write(`stet: ${message}\n`)

async function openApp(profile: Profile, typed: string | undefined, credentials: Credentials): Promise<number> {
  const folder = typed === undefined ? undefined : await resolveProjectFolder(typed, profile.home)
  const { launchDesktop } = await import('./launch-desktop')
  const launch = await launchDesktop(folder, { ...credentials, variables: profile.providerKeys.withheld() })
  if ('status' in launch) return launch.status
  const { cause, cure } = launch.failure
  const lines = [`The desktop app cannot start. ${cause}`, cure, 'Until then, Stet runs in your browser.']
  process.stdout.write(`${lines.filter(Boolean).join('\n')}\n\n`)
  const { serve } = await import('../web/serve')
  await serve(profile, { folder, port: 0 })
  return 0
}

async function useHistory(
  invocation: Extract<Invocation, { command: 'history' | 'rewind' | 'undo' }>,
  options: Omit<ProjectOptions, 'publish'>,
): Promise<void> {
  const { openProjectFiles } = await import('../project-files')
  const { warn } = await import('./lines')
  const { tellOfPruning } = await import('./pruning')
  const { printHistory, rewindFiles, stopTurnsBefore, undoEntries } = await import('./history-commands')
  const { store, workspace, settings, close } = await openProjectFiles({ ...options, publish: tellOfPruning })
  try {
    // The way back must stay open when it is a settings file that was broken.
    const problem = settings.problem()
    if (problem) complain(problem)
    if (invocation.command !== 'history') warn(workspace.status().warnings)
    if (invocation.command !== 'history' && !invocation.dryRun)
      await stopTurnsBefore(invocation, workspace, store, options.report)
    if (invocation.command === 'history') await printHistory(workspace, invocation)
    else if (invocation.command === 'rewind') await rewindFiles(workspace, invocation)
    else await undoEntries(workspace, invocation)
  } finally {
    await close()
  }
}

/** Each command loads only its own code, which keeps the start short. */
async function perform(invocation: ProjectInvocation, home: string, credentials: Credentials): Promise<number> {
  const loadProfile = async (): Promise<Profile> =>
    (await import('../profile')).openProfile(home, { credentials: () => Promise.resolve(credentials) })
  if (invocation.command === 'doctor')
    return (await import('./doctor-command')).runDoctor(await loadProfile(), invocation)
  const obstacle = obstacleOn(process)
  if (obstacle) throw new UserError(`${obstacle.cause} ${obstacle.cure}`)
  if (invocation.command === 'open') return openApp(await loadProfile(), invocation.folder, credentials)
  if (invocation.command === 'serve') {
    await (await import('../web/serve')).serve(await loadProfile(), invocation)
    return 0
  }
  const root = await resolveProjectFolder(invocation.folder, home)
  const opensDraft = invocation.command === 'draft run' || (invocation.command === 'run' && invocation.mode === 'draft')
  const draftsThread = opensDraft
    ? (await import('../../drafts/drafts-thread')).openDraftsThread(root, home)
    : undefined
  draftsThread?.listAhead()
  const profile = await loadProfile()
  const report: Report = (doing, error) => {
    profile.log(doing, error)
    complain(describeFailure(doing, error))
  }
  const options = { root, profile, watch: false, draftsThread, report }
  switch (invocation.command) {
    case 'run':
      return (await import('./run')).run(invocation, options)
    case 'history':
    case 'rewind':
    case 'undo':
      await useHistory(invocation, options)
      return 0
    default:
      return (await import('./draft-commands')).useDrafts(invocation, options)
  }
}

async function main(): Promise<number> {
  const credentials = takeCredentials()
  let invocation: Invocation | undefined
  let home: string | undefined
  try {
    invocation = parseInvocation(process.argv.slice(2))
    if (invocation.command === 'help' || invocation.command === 'version') {
      process.stdout.write(invocation.command === 'help' ? USAGE : `${installation.version}\n`)
      return 0
    }
    home = ensureHome()
    return await perform(invocation, home, credentials)
  } catch (error) {
    if (error instanceof UsageError) {
      complain(`${error.message}\nSee stet --help.`)
      return 2
    }
    if (invocation?.command === 'run' && invocation.json) {
      process.stdout.write(`${JSON.stringify({ type: 'result', outcome: 'failed', error: messageOf(error) })}\n`)
    }
    complain(messageOf(error))
    if (home && !(error instanceof UserError)) {
      openErrorLog(home)(`finish stet ${invocation?.command}`, error)
      complain(`The details are in ${logPathOf(home)}.`)
    }
    return 1
  }
}

// An installer's command runs Electron as Node. An editor that inherited this would not open.
delete process.env.ELECTRON_RUN_AS_NODE
outliveReaders()
void main().then((status) => (process.exitCode = status))
