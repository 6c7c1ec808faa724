import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { messageOf, UserError } from '../support/errors'
import { noteTrial, workedLately } from './last-trial'
import { removeTree } from './layers'
import { missingPrograms } from './programs'
import { openSandbox } from './sandbox'
import type { SandboxKind, SandboxSupport } from './types'

const FORCEABLE: SandboxKind[] = ['overlay', 'bind', 'own-path', 'none']
const PACKAGES: Record<string, string> = {
  bwrap: 'bubblewrap',
  nsenter: 'util-linux',
  flock: 'util-linux',
  env: 'coreutils',
}
const TRIAL_MS = 30_000

/** Runs a command that writes in a lent folder, in a sandbox of that kind. Gives what went wrong, if anything did. */
async function failureOf(kind: SandboxKind, home: string): Promise<string | undefined> {
  const folder = realpathSync.native(mkdtempSync(join(home, 'sandbox-trial-')))
  const [projectRoot, draftRoot] = [join(folder, 'project'), join(folder, 'draft')]
  const sandbox = openSandbox({
    ...{ support: { kind }, projectRoot, draftRoot, layersFolder: join(folder, 'layers') },
    ...{ lent: ['lent'], network: false },
    access: () => ({ hidden: [folder], allowed: { hosts: [], read: [], write: [] } }),
  })
  try {
    for (const path of [join(projectRoot, 'lent', 'old'), draftRoot]) mkdirSync(path, { recursive: true })
    const script = kind === 'overlay' ? 'rmdir lent/old && mkdir lent/old' : ': > made'
    const program = { file: '/bin/sh', args: ['-c', script], cwd: sandbox.root, env: { PATH: process.env.PATH } }
    const { file, args, cwd, env } = await sandbox.launch(program)
    await promisify(execFile)(file, args, { cwd, env, timeout: TRIAL_MS, killSignal: 'SIGKILL' })
    return undefined
  } catch (error) {
    return ((error as { stderr?: string }).stderr || messageOf(error)).trim()
  } finally {
    await sandbox.close()
    await removeTree(folder)
  }
}

/** Words for a bubblewrap that does not run at all. */
export function explainFailure(failure: string): SandboxSupport {
  const cause = `Bubblewrap does not work here. ${failure}`
  if (/setting up uid map|RTM_NEWADDR/.test(failure)) {
    const cure =
      'AppArmor refuses it a user namespace, as on Ubuntu 24.04 and later. Save ' +
      '"abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }" as /etc/apparmor.d/bwrap, ' +
      'and run "sudo systemctl reload apparmor".'
    return { kind: 'none', cause, cure }
  }
  if (/namespace|mount proc/i.test(failure)) {
    const cure =
      'Allow user namespaces: see the setting user.max_user_namespaces of sysctl, or the options of the container.'
    return { kind: 'none', cause, cure }
  }
  return { kind: 'none', cause, ...(/unknown option/i.test(failure) && { cure: 'Install bubblewrap 0.11 or later.' }) }
}

async function detectOnLinux(home: string, forced: SandboxKind | undefined, isAnew: boolean): Promise<SandboxSupport> {
  const missing = missingPrograms()
  if (missing.length > 0) {
    const packages = [...new Set(missing.map((name) => PACKAGES[name] ?? name))].join(' ')
    const cause = `The sandbox needs ${new Intl.ListFormat('en').format(missing)}, which Stet did not find.`
    return { kind: 'none', cause, cure: `Install ${packages}, as with "sudo apt install ${packages}".` }
  }
  if (forced === 'bind' || forced === 'own-path') {
    const failure = await failureOf(forced, home)
    return failure ? explainFailure(failure) : { kind: forced, cause: `STET_SANDBOX is "${forced}".` }
  }
  if (!isAnew && workedLately(home)) return { kind: 'overlay' }
  const withOverlays = await failureOf('overlay', home)
  noteTrial(home, !withOverlays)
  if (!withOverlays) return { kind: 'overlay' }
  const without = await failureOf('bind', home)
  if (without) return explainFailure(without)
  return /unknown option/i.test(withOverlays)
    ? { kind: 'bind', cause: 'This bubblewrap has no overlays.', cure: 'Install bubblewrap 0.11 or later.' }
    : {
        kind: 'bind',
        cause: `Overlays do not work here. ${withOverlays}`,
        cure: 'They need Linux 5.11 or later, and STET_HOME on a local file system such as ext4.',
      }
}

async function detect(home: string, setting: string, isAnew: boolean): Promise<SandboxSupport> {
  const forced = FORCEABLE.find((kind) => kind === setting)
  if (setting && !forced) throw new UserError(`STET_SANDBOX is "${setting}". It can be ${FORCEABLE.join(', ')}.`)
  if (forced === 'none')
    return { kind: 'none', cause: 'STET_SANDBOX is "none".', cure: 'Start Stet without STET_SANDBOX.' }
  if (process.platform === 'linux') return detectOnLinux(home, forced, isAnew)
  if (process.platform === 'darwin') {
    const failure = await failureOf('seatbelt', home)
    return failure ? { kind: 'none', cause: `Seatbelt does not work here. ${failure}` } : { kind: 'seatbelt' }
  }
  const cure = process.platform === 'win32' ? 'Run Stet in WSL 2.' : undefined
  return { kind: 'none', cause: 'Stet has a sandbox only on Linux and macOS.', cure }
}

const found = new Map<string, Promise<SandboxSupport>>()

/**
 * Finds the best kind of sandbox by trying it in `home`, where the layers will be. It tries once in a process.
 * With `anew` it does not go by another process's trial.
 */
export function detectSandbox(home: string, { anew = false } = {}): Promise<SandboxSupport> {
  const setting = process.env.STET_SANDBOX ?? ''
  const key = `${setting} ${home}`
  const support = found.get(key) ?? detect(home, setting, anew)
  found.set(key, support)
  return support
}
