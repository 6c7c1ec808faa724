// What works on this machine, found out by trying, and how to mend the rest.
import { homedir } from 'node:os'
import type { AppState } from '../../../shared/app'
import type { Checkup, Diagnostics, Finding } from '../../../shared/doctor'
import { projectPrograms } from '../../diagnostics/project-programs'
import { openProjectSettings } from '../../permissions/project-settings'
import { messageOf } from '../../support/errors'
import { endOfLog, logPathOf } from '../error-log'
import { describeSystem, installation } from '../installation'
import type { Profile } from '../profile'
import {
  checkGit,
  checkLanguageServers,
  checkMachine,
  checkSandbox,
  checkSettings,
  checkWindow,
} from './machine-checks'
import { checkProviders } from './provider-checks'
import { hiderOfSecrets } from './secrets'
import { checkBash, checkTerminal } from './shell-checks'

const MARKS: Record<Finding['status'], string> = { ok: '✓', limited: '!', broken: '✗' }

interface Options {
  profile: Profile
  /** The project whose settings and programs count, if there is one. */
  root: string | undefined
  host: AppState['host'] | 'cli'
}

type Check = () => Finding | Finding[] | Promise<Finding | Finding[]>

async function findAll({ profile, host, root: project }: Options): Promise<Finding[]> {
  const { home, userSettings: user, log: report } = profile
  // Stet's own folder stands in for a project that has no settings and no programs.
  const root = project ?? home
  const settings = openProjectSettings({ home, root, user, programs: () => projectPrograms(root), report })
  // The login shell may add to PATH.
  await profile.environment()
  const checks: [Finding['topic'], string, Check][] = [
    ['machine', 'Machine', checkMachine],
    ['settings', 'Settings', () => checkSettings(settings)],
    ['window', 'Window', () => checkWindow(host === 'desktop')],
    ['sandbox', 'Sandbox', () => checkSandbox(home, host !== 'cli')],
    ['shell', 'Commands', () => checkBash(home)],
    ['shell', 'Terminal', () => checkTerminal(home, settings.current().shell)],
    ['git', 'Git', () => checkGit(root)],
    ['language-server', 'Language servers', () => checkLanguageServers(root, settings)],
    ['provider', 'Models', () => checkProviders(profile)],
  ]
  const found = checks.map(async ([topic, name, check]): Promise<Finding | Finding[]> => {
    try {
      return await check()
    } catch (error) {
      return { topic, name, status: 'broken', detail: messageOf(error) }
    }
  })
  return (await Promise.all(found)).flat()
}

export function linesOfCheckup({ version, system, log, findings }: Checkup): string[] {
  const width = Math.max(...findings.map(({ name }) => name.length))
  const lines = findings.flatMap(({ name, status, detail, cure }) => [
    `${MARKS[status]} ${name.padEnd(width)}  ${detail}`,
    ...(cure ? [`  ${' '.repeat(width)}  ${cure}`] : []),
  ])
  return [`Stet ${version} on ${system}`, '', ...lines, '', `The log is ${log}`]
}

export async function examine(options: Options): Promise<Diagnostics> {
  const { home } = options.profile
  const [findings, hide] = await Promise.all([findAll(options), hiderOfSecrets(options.profile)])
  const checkup: Checkup = {
    version: installation.version,
    system: describeSystem(),
    log: logPathOf(home),
    findings: findings.map(({ detail, cure, ...rest }) => ({
      ...rest,
      detail: hide(detail).replace(/\s*\n\s*/g, ' '),
      cure: cure && hide(cure),
    })),
  }
  const text = [...linesOfCheckup(checkup), '', hide(endOfLog(home))].join('\n')
  // The home folder's path holds the person's name.
  return { ...checkup, text: homedir().length > 1 ? text.replaceAll(homedir(), '~') : text }
}
