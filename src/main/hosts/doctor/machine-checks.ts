import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Finding } from '../../../shared/doctor'
import type { SandboxSupport } from '../../../shared/draft'
import { PYRIGHT, TYPESCRIPT_SERVER } from '../../diagnostics/known-servers'
import { obstacleToLaunch } from '../../diagnostics/launch'
import { detectSandbox } from '../../sandbox/detect'
import type { ProjectSettings } from '../../settings/types'
import { findOutside } from '../../support/find-program'
import { findElectron } from '../cli/electron-program'
import { tryWindow } from '../cli/launch-desktop'
import { lacksDisplay, NO_DISPLAY } from '../cli/start-failure'
import { obstacleOn } from '../machine'

const LEAST_GIT = '2.31'
const PATIENCE_MS = 10_000

const SANDBOXES: Record<SandboxSupport['kind'], string> = {
  overlay: 'Commands run contained, in bubblewrap with overlays.',
  bind: 'Commands run contained, but ignored folders such as node_modules may be read-only.',
  'own-path': 'Commands run contained, in bubblewrap.',
  seatbelt: 'Commands run contained, in Seatbelt.',
  none: 'Commands are not contained, so the agent asks before each.',
}

const SERVER_PACKAGES = { typescript: 'typescript-language-server typescript', pyright: 'pyright' }

export function checkMachine(): Finding[] {
  const obstacle = obstacleOn(process)
  if (!obstacle) return []
  return [{ topic: 'machine', name: 'Machine', status: 'broken', detail: obstacle.cause, cure: obstacle.cure }]
}

export function checkSettings(settings: ProjectSettings): Finding[] {
  const detail = settings.problem()
  const cure = 'Correct that file. The agent does not start until then.'
  return detail ? [{ topic: 'settings', name: 'Settings', status: 'broken', detail, cure }] : []
}

export async function checkWindow(isOpen: boolean): Promise<Finding> {
  const about = { topic: 'window', name: 'Window' } as const
  if (isOpen) return { ...about, status: 'ok', detail: 'The desktop app is running.' }
  if (lacksDisplay()) return { ...about, status: 'limited', detail: NO_DISPLAY.cause, cure: NO_DISPLAY.cure }
  const electron = findElectron()
  if (!electron) {
    return { ...about, status: 'limited', detail: 'Electron is not downloaded yet.', cure: 'Run "stet" once.' }
  }
  const failure = await tryWindow(electron)
  if (!failure) return { ...about, status: 'ok', detail: 'The desktop app opens.' }
  const { cause, cure = 'Use Stet in a browser with "stet serve".' } = failure
  return { ...about, status: 'limited', detail: cause, cure }
}

export async function checkSandbox(home: string, isLasting: boolean): Promise<Finding> {
  const { kind, cause, cure } = await detectSandbox(home, { anew: true })
  const detail = [SANDBOXES[kind], cause].filter(Boolean).join(' ')
  // A process tries the sandbox only once.
  const steps = cure && isLasting && !cure.includes('Start Stet') ? `${cure} Then start Stet again.` : cure
  return { topic: 'sandbox', name: 'Sandbox', status: cause ? 'limited' : 'ok', detail, cure: steps }
}

export async function checkGit(root: string): Promise<Finding> {
  const about = { topic: 'git', name: 'Git' } as const
  const lacking = (cause: string): Finding => ({
    ...about,
    status: 'limited',
    detail: `${cause} All but commits works without it.`,
    cure: `Install git ${LEAST_GIT} or later.`,
  })
  const git = findOutside(root, 'git')
  if (!git) return lacking('Git was not found on PATH.')
  // macOS has a git that only offers to install the real one.
  const version = await promisify(execFile)(git, ['--version'], { timeout: PATIENCE_MS, windowsHide: true }).then(
    ({ stdout }) => /\d+(\.\d+)+/.exec(stdout)?.[0],
    () => undefined,
  )
  if (!version) return lacking(`${git} does not run.`)
  if (version.localeCompare(LEAST_GIT, 'en', { numeric: true }) < 0) return lacking(`Git ${version} is too old.`)
  return { ...about, status: 'ok', detail: `Git ${version} is at ${git}.` }
}

export function checkLanguageServers(root: string, settings: ProjectSettings): Finding[] {
  const own = settings.current().languageServers
  const isReplaced = (languages: object): boolean =>
    Object.keys(languages).every((extension) => own.some((server) => extension in server.languages))
  const builtIn = [TYPESCRIPT_SERVER, PYRIGHT].filter(({ languages }) => !isReplaced(languages))
  return [...own, ...builtIn].map((spec: (typeof builtIn)[number]): Finding => {
    const about = { topic: 'language-server', name: spec.name } as const
    const files = `${Object.keys(spec.languages).join(' ')} files`
    const obstacle = obstacleToLaunch(spec, root, settings.isTrusted())
    if (!obstacle) return { ...about, status: 'ok', detail: `It is installed, and checks edits to ${files}.` }
    const cure = spec.dialect
      ? `Run: npm install -g ${SERVER_PACKAGES[spec.dialect]}`
      : 'Install it, or correct the setting "languageServers".'
    // The advice in it is about one file.
    const cause = obstacle.replace(' Install it to check this file.', '')
    const needsTrust = cause.includes('once you trust it')
    return {
      ...about,
      status: 'limited',
      detail: `${cause} Edits to ${files} are not checked.`,
      cure: needsTrust ? 'Open the project in Stet, and trust it.' : cure,
    }
  })
}
