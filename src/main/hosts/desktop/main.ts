import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { app, dialog, session, shell } from 'electron'
import { z } from 'zod'
import { createFetch } from '../../network/fetch'
import { ensureHome } from '../../settings/home'
import { messageOf, type Report } from '../../support/errors'
import { takeCredentials, type Credentials } from '../credentials'
import { logPathOf } from '../error-log'
import { untilAskedToEnd } from '../process-events'
import { openProfile } from '../profile'
import { CREDENTIALS_ON_STDIN_FLAG, WINDOW_OPEN_LINE } from './launch-protocol'
import { adoptLoginEnvironment } from './login-environment'
import { installMenu } from './menu'
import { declarePageScheme, servePages } from './pages'
import { desktopVaults } from './secret-store'
import { openWindow, type StetWindow } from './window'

const launchSchema = z.object({ folder: z.string().optional() })

async function start(): Promise<void> {
  const inherited = takeCredentials()
  const isPiped = process.argv.includes(CREDENTIALS_ON_STDIN_FLAG)
  const own = isPiped ? (JSON.parse(readFileSync(0, 'utf8')) as Credentials) : inherited
  const named = app.commandLine.getSwitchValue('project')
  const folder = named ? resolve(named) : undefined
  const home = ensureHome()
  app.setPath('userData', join(home, 'chromium'))
  if (!app.requestSingleInstanceLock({ folder })) return app.quit()

  declarePageScheme()
  await app.whenReady()
  servePages()
  const windows = new Set<StetWindow>()
  const report: Report = (doing, error) => ([...windows].at(-1)?.session.report ?? profile.log)(doing, error)
  const profile = openProfile(home, {
    storages: await desktopVaults(home),
    credentials: adoptLoginEnvironment(own, report),
    fetch: createFetch({
      resolveProxy: (url) => session.defaultSession.resolveProxy(url),
      extraCertificates: () => process.env.NODE_EXTRA_CA_CERTS,
    }),
  })
  process.on('uncaughtException', (error) => report('finish a task', error))
  process.on('unhandledRejection', (error) => report('finish a task', error))

  async function show(wanted?: string): Promise<void> {
    const existing = wanted && [...windows].find((each) => each.session.root() === wanted)
    if (existing) return existing.window.show()
    const opened = openWindow(profile, wanted)
    windows.add(opened)
    void opened.closed.finally(() => windows.delete(opened))
    await opened.loaded
  }
  const showLater = (wanted?: string): void => void show(wanted).catch((error) => report('open a window', error))

  installMenu({
    newWindow: () => showLater(),
    showLog: () => shell.showItemInFolder(existsSync(logPathOf(home)) ? logPathOf(home) : home),
  })
  app.on('second-instance', (_event, _argv, _folder, launch) => showLater(launchSchema.parse(launch).folder))
  app.on('activate', () => windows.size === 0 && showLater())
  app.on('window-all-closed', () => process.platform !== 'darwin' && app.quit())
  // Chromium does this too, but only until Node has listened for a signal once.
  void untilAskedToEnd().then(() => app.quit())
  // Projects close after their windows, and quitting waits for that: it ends the terminals and stores the turns.
  app.on('will-quit', (event) => {
    if (windows.size === 0) return
    event.preventDefault()
    void Promise.allSettled([...windows].map(({ closed }) => closed)).then(() => app.exit())
  })

  await show(folder)
  process.stdout.write(`${WINDOW_OPEN_LINE}\n`)
}

start().catch((error: unknown) => {
  process.stderr.write(`${messageOf(error)}\n`)
  dialog.showErrorBox('Stet cannot start', messageOf(error))
  app.exit(1)
})
