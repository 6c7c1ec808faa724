import { app, dialog, Menu, type MenuItemConstructorOptions } from 'electron'
import type { CoreEvent } from '../../../shared/contract'
import { EVENT_CHANNEL } from '../../../shared/ipc'
import type { Report } from '../../support/errors'
import { describeFailure } from '../error-log'
import type { Profile } from '../profile'
import { copyDiagnostics, installCommand, showLog } from './menu-tasks'
import type { Windows } from './windows'

const isMac = process.platform === 'darwin'
const separator = { type: 'separator' } as const

/** Outside macOS these roles' keys, such as Ctrl+W and Ctrl+R, are a shell's. */
const role = (name: MenuItemConstructorOptions['role']): MenuItemConstructorOptions => ({
  role: name,
  registerAccelerator: isMac,
})

export function installMenu(profile: Profile, windows: Windows): void {
  const report: Report = (doing, error) => {
    const front = windows.front()
    if (front) return front.session.report(doing, error)
    profile.log(doing, error)
    dialog.showErrorBox('Stet', describeFailure(doing, error))
  }

  /** The page handles the keys itself, since only it knows when they belong to the terminal. */
  function action(label: string, id: string, accelerator?: string): MenuItemConstructorOptions {
    const event: CoreEvent = { type: 'app.action', id }
    function click(): void {
      const front = windows.front()
      // On macOS the menus outlast the last window.
      if (front) front.window.webContents.send(EVENT_CHANNEL, event)
      else windows.add().catch((error) => report('open a window', error))
    }
    return { id, label, accelerator, registerAccelerator: false, click }
  }
  const task = (label: string, doing: string, work: () => Promise<void>): MenuItemConstructorOptions => ({
    label,
    click: () => void work().catch((error) => report(doing, error)),
  })

  const settings = [action('Settings…', 'settings.open', 'CmdOrCtrl+,'), action('API Key…', 'key.open')]
  const macApp: MenuItemConstructorOptions = {
    role: 'appMenu',
    submenu: [
      role('about'),
      separator,
      ...settings,
      ...(app.isPackaged
        ? [task('Install the stet Command…', 'install the command', () => installCommand(windows.front()))]
        : []),
      separator,
      role('services'),
      separator,
      role('hide'),
      role('hideOthers'),
      role('unhide'),
      separator,
      role('quit'),
    ],
  }
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [macApp] : []),
    {
      label: '&File',
      submenu: [
        { ...task('New Window', 'open a window', windows.add), accelerator: 'CmdOrCtrl+Shift+N' },
        action('Open Project…', 'project.open', 'CmdOrCtrl+O'),
        action('Close Project', 'project.close'),
        separator,
        ...(isMac ? [role('close')] : [...settings, separator, { role: 'quit', accelerator: 'Ctrl+Shift+Q' } as const]),
      ],
    },
    {
      label: '&Edit',
      submenu: [role('undo'), role('redo'), separator, role('cut'), role('copy'), role('paste'), role('selectAll')],
    },
    {
      label: '&Conversation',
      submenu: [
        action('New Conversation', 'conversation.new', 'CmdOrCtrl+N'),
        action('Search Conversations', 'conversation.search'),
        separator,
        action('Stop', 'conversation.stop', 'CmdOrCtrl+.'),
        action('Compact', 'conversation.compact'),
        action('Export as Markdown…', 'conversation.export'),
      ],
    },
    {
      label: '&View',
      submenu: [
        action('Command Palette', 'palette.open', 'CmdOrCtrl+K'),
        separator,
        action('Conversations', 'view.conversations', 'CmdOrCtrl+B'),
        action('Timeline', 'view.timeline', 'CmdOrCtrl+Shift+H'),
        action('Terminal', 'view.terminal', 'Ctrl+`'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn', accelerator: 'CmdOrCtrl+=' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        separator,
        role('reload'),
      ],
    },
    ...(isMac ? [role('windowMenu')] : []),
    {
      role: 'help',
      submenu: [
        action('Keyboard Shortcuts', 'shortcuts.open', 'CmdOrCtrl+/'),
        separator,
        action('Check This Machine…', 'doctor.open'),
        task('Copy Diagnostics', 'copy the diagnostics', () => copyDiagnostics(profile, windows.front())),
        { label: 'Show the Log', click: () => showLog(profile.home) },
        ...(isMac ? [] : [separator, role('about')]),
      ],
    },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
