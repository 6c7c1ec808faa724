import { join } from 'node:path'
import { app, BrowserWindow, dialog, nativeTheme, shell } from 'electron'
import type { Reply } from '../../../shared/contract'
import { CALL_CHANNEL, EVENT_CHANNEL } from '../../../shared/ipc'
import { installation } from '../installation'
import type { Profile } from '../profile'
import { createSession, type Session } from '../session'
import { showEditMenu } from './edit-menu'
import { PAGE_URL } from './pages'
import { placeOfNewWindow } from './window-bounds'

const EXTERNAL_LINK = /^(https?:\/\/|mailto:)/i
const BACKGROUND = { light: '#fcfbf8', dark: '#191816' }

export interface StetWindow {
  window: BrowserWindow
  session: Session
  raise(): void
  loaded: Promise<void>
  /** Once the window is gone and its project is closed. */
  closed: Promise<void>
}

interface Options {
  /** The window that is in front now. */
  beside: BrowserWindow | undefined
  /** Finds a window for a folder that the person opens in this one. */
  open: (folder: string) => Promise<void>
}

function confirmStop(window: BrowserWindow): boolean {
  const choice = dialog.showMessageBoxSync(window, {
    type: 'question',
    message: 'The agent is still working.',
    detail: 'Closing stops it. The conversation and the edits that wait for you are kept.',
    buttons: ['Stop and Close', 'Cancel'],
    cancelId: 1,
  })
  return choice === 0
}

export function openWindow(profile: Profile, { beside, open }: Options): StetWindow {
  const place = placeOfNewWindow(profile.home, beside, profile.log)
  nativeTheme.themeSource = profile.userSettings.view().values.theme ?? 'system'
  const window = new BrowserWindow({
    ...place.bounds,
    minWidth: 760,
    minHeight: 520,
    show: false,
    autoHideMenuBar: true,
    icon: join(installation.resources, 'icons/icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
    webPreferences: { preload: installation.preload, sandbox: true, contextIsolation: true, nodeIntegration: false },
  })
  const { webContents } = window

  function raise(): void {
    if (window.isMinimized()) window.restore()
    window.show()
    // macOS leaves the terminal in front otherwise.
    if (process.platform === 'darwin') app.focus({ steal: true })
  }

  const session = createSession({
    profile,
    host: 'desktop',
    raise,
    place: open,
    async chooseFolder() {
      const { filePaths } = await dialog.showOpenDialog(window, {
        title: 'Open a project',
        defaultPath: session.root() ?? process.cwd(),
        properties: ['openDirectory', 'createDirectory'],
      })
      return filePaths[0]
    },
  })
  session.subscribe((event) => {
    if (event.type === 'settings.changed') nativeTheme.themeSource = event.view.effective.theme
    if (!window.isDestroyed()) webContents.send(EVENT_CHANNEL, event)
  })
  webContents.ipc.handle(
    CALL_CHANNEL,
    ({ senderFrame }, ...call: Parameters<Session['call']>): Reply | Promise<Reply> => {
      const isOwnPage = senderFrame === webContents.mainFrame && senderFrame.url.split('#')[0] === PAGE_URL
      return isOwnPage ? session.call(...call) : { ok: false, message: 'Stet answers only to its own page.' }
    },
  )

  webContents.on('will-navigate', (event) => {
    if (event.url !== PAGE_URL) event.preventDefault()
  })
  webContents.setWindowOpenHandler(({ url }) => {
    if (EXTERNAL_LINK.test(url)) shell.openExternal(url).catch((error) => session.report('open the link', error))
    return { action: 'deny' }
  })
  webContents.on('context-menu', (_event, target) => showEditMenu(window, target))
  // The state lives in the core, so a page that crashed comes back as it was.
  webContents.once('render-process-gone', (_event, { reason }) => {
    profile.log(`keep the window running (${reason})`, new Error(reason))
    if (!window.isDestroyed()) webContents.reload()
  })

  window.once('ready-to-show', () => {
    if (place.isMaximized) window.maximize()
    window.show()
  })
  window.on('close', (event) => {
    if (session.isWorking() && !confirmStop(window)) event.preventDefault()
    else place.remember(window)
  })
  const closed = new Promise<void>((resolve) => window.once('closed', () => resolve())).then(session.close)

  return { window, session, raise, closed, loaded: window.loadURL(PAGE_URL) }
}
