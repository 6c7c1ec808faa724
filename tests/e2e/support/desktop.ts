import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { _electron, type ElectronApplication } from '@playwright/test'
import type { MenuItem } from 'electron'
import { environmentFor, type Environment } from '../../support/stet-process'

const checkout = join(import.meta.dirname, '../../..')
const isDownloaded = existsSync(join(dirname(createRequire(import.meta.url).resolve('electron')), 'path.txt'))
const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY)

export const whyNoDesktop =
  !isDownloaded && !process.env.ELECTRON_OVERRIDE_DIST_PATH
    ? 'Electron is not here. Run npx install-electron.'
    : hasDisplay
      ? undefined
      : 'There is no display.'

/** For an Electron that `stet` starts. Root and Ubuntu refuse its sandbox, so Playwright does the same for its own. */
export const ELECTRON_ENV: Environment = process.platform === 'linux' ? { ELECTRON_DISABLE_SANDBOX: '1' } : {}

export async function launchDesktop(home: string, env: Environment, project?: string) {
  const app = await _electron.launch({
    args: [
      '-r',
      join(import.meta.dirname, 'older-electron.cjs'),
      checkout,
      ...(project ? [`--project=${project}`] : []),
    ],
    // With TERM the app takes itself to be started from a shell, and looks for no key in the person's profile.
    env: environmentFor(home, { TERM: 'xterm', ...env }),
    timeout: 30_000,
  })
  // A native question cannot be clicked from here, and would keep a failed run from ending.
  await app.evaluate(({ dialog }) => {
    dialog.showMessageBoxSync = () => 0
    dialog.showMessageBox = async () => ({ response: 0, checkboxChecked: false })
  })
  return app
}

export const clickMenu = (app: ElectronApplication, label: string) =>
  app.evaluate(({ Menu }, label) => {
    const items = Menu.getApplicationMenu()!.items.flatMap((menu): MenuItem[] => menu.submenu?.items ?? [])
    items.find((item) => item.label === label)!.click()
  }, label)
