import { dirname, join } from 'node:path'
import { readOptional } from '../../support/read-optional'
import { commandLineOf } from '../../terminal/programs'

const SHOWN_CHARACTERS = 600

/** Why the desktop app does not start, in sentences. */
export interface StartFailure {
  cause: string
  cure?: string
}

export const NO_DISPLAY: StartFailure = {
  cause: 'There is no display.',
  cure: 'Start Stet from a desktop session, or use it in a browser with "stet serve".',
}

export const lacksDisplay = (): boolean =>
  process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY

function explainSandboxAbort(electron: string): StartFailure {
  const isAppArmor = readOptional('/proc/sys/kernel/apparmor_restrict_unprivileged_userns')?.toString().trim() === '1'
  const refuser = isAppArmor ? 'AppArmor, as on Ubuntu 24.04 and later,' : 'this system'
  const helper = commandLineOf([join(dirname(electron), 'chrome-sandbox')])
  // Chromium splits the helper's path at spaces.
  const step = electron.includes(' ')
    ? 'move Stet to a path with no space in it, and start it again for the next step.'
    : `run: sudo chown root ${helper} && sudo chmod 4755 ${helper}`
  return {
    cause: `Electron's sandbox needs a user namespace, which ${refuser} refuses it, or else a helper that root owns.`,
    cure: `Install Stet's .deb, or ${step}`,
  }
}

/** `ending` is the status or the signal, and `printed` the standard error. */
export function explainStartFailure(electron: string, ending: string, printed: string): StartFailure {
  if (/SUID sandbox helper|No usable sandbox|LaunchProcess: failed to execvp/.test(printed))
    return explainSandboxAbort(electron)
  if (printed.includes('Running as root without --no-sandbox')) {
    return { cause: "Electron's sandbox does not run as root.", cure: 'Start Stet as an ordinary user.' }
  }
  if (/Missing X server|Failed to connect to Wayland/.test(printed)) {
    return { ...NO_DISPLAY, cause: 'The display does not answer.' }
  }
  const library = /error while loading shared libraries: ([^:]+)/.exec(printed)?.[1]
  if (library) {
    return {
      cause: `Electron needs ${library}, which is not installed.`,
      cure: "Install Stet's .deb, or the packages of GTK 3, NSS, GBM and ALSA.",
    }
  }
  return { cause: `Electron ended with ${ending}. ${printed.trim().slice(-SHOWN_CHARACTERS)}`.trim() }
}
