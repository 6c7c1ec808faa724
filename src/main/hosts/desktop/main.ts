import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { app, BrowserWindow, dialog, safeStorage, session } from 'electron'
import { z } from 'zod'
import { createFetch } from '../../network/fetch'
import { ensureHome } from '../../settings/home'
import { messageOf, type Report } from '../../support/errors'
import { takeCredentials, type Credentials } from '../credentials'
import { logStart } from '../error-log'
import { outliveReaders, untilAskedToEnd } from '../process-events'
import { openProfile } from '../profile'
import { CREDENTIALS_ON_STDIN_FLAG, TRIAL_FLAG, WINDOW_OPEN_LINE } from './launch-protocol'
import { adoptLoginEnvironment } from './login-environment'
import { installMenu } from './menu'
import { declarePageScheme, servePages } from './pages'
import { desktopKeyStorages } from './secret-store'
import { createWindows } from './windows'

/** `appId` in electron-builder.yml, which the Windows installer writes into the shortcut. */
const APP_ID = 'dev.stet.app'

const launchSchema = z.object({ folder: z.string().optional() })

async function tryWindow(): Promise<void> {
  app.setPath('userData', join(ensureHome(), 'chromium-trial'))
  await app.whenReady()
  await new BrowserWindow({ show: false }).loadURL('about:blank')
  app.quit()
}

async function start(): Promise<void> {
  const inherited = takeCredentials()
  const isPiped = process.argv.includes(CREDENTIALS_ON_STDIN_FLAG)
  const own = isPiped ? (JSON.parse(readFileSync(0, 'utf8')) as Credentials) : inherited
  const named = app.commandLine.getSwitchValue('project')
  const folder = named ? resolve(named) : undefined
  const home = ensureHome()
  app.setPath('userData', join(home, 'chromium'))
  if (!app.requestSingleInstanceLock({ folder })) return app.quit()
  logStart(home, 'desktop')
  // Windows shows notifications only under the id of a shortcut in the Start menu. A pinned electron.exe has its path.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)

  // The secret store may wait for a password, and folders that are asked for meanwhile wait with it.
  const early: (string | undefined)[] = []
  let show = (wanted?: string): void => void early.push(wanted)
  app.on('second-instance', (_event, _argv, _folder, launch) => show(launchSchema.parse(launch).folder))

  declarePageScheme()
  await app.whenReady()
  servePages()
  const report: Report = (doing, error) => (windows.front()?.session.report ?? profile.log)(doing, error)
  const storages = await desktopKeyStorages(home, safeStorage, process.platform)
  const profile = openProfile(home, {
    storages,
    credentials: adoptLoginEnvironment(own, report),
    fetch: createFetch({
      resolveProxy: (url) => session.defaultSession.resolveProxy(url),
      extraCertificates: () => process.env.NODE_EXTRA_CA_CERTS,
    }),
  })
  const windows = createWindows(profile)
  process.on('uncaughtException', (error) => report('finish a task', error))
  process.on('unhandledRejection', (error) => report('finish a task', error))

  installMenu(profile, windows)
  session.defaultSession.on('will-download', (_event, item) =>
    item.once('done', (_done, state) => {
      if (state === 'interrupted') report('save the file', new Error(`${item.getSavePath()} could not be written.`))
    }),
  )
  show = (wanted) => void windows.show(wanted).catch((error) => report('open a window', error))
  app.on('activate', () => windows.front() ?? show())
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit())
  app.on('child-process-gone', (_event, { type, reason }) => {
    if (reason !== 'clean-exit') profile.log(`keep Electron's ${type} process running (${reason})`, new Error(reason))
  })
  // Chromium does this too, but only until Node has listened for a signal once.
  void untilAskedToEnd().then(() => app.quit())
  // Quitting waits for the projects to close: that ends the terminals and stores the turns.
  app.on('will-quit', (event) => {
    const closing = windows.closing()
    if (!closing) return
    event.preventDefault()
    void closing.then(() => app.exit())
  })

  const first = windows.show(folder)
  early.forEach(show)
  await first
  process.stdout.write(`${WINDOW_OPEN_LINE}\n`)
}

function fail(error: unknown): void {
  process.stderr.write(`${messageOf(error)}\n`)
  if (!isTrial) dialog.showErrorBox('Stet cannot start', messageOf(error))
  app.exit(1)
}

const isTrial = process.argv.includes(TRIAL_FLAG)
outliveReaders()
if (isTrial) tryWindow().catch(fail)
else start().catch(fail)
