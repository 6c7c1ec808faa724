import { BrowserWindow, Menu, type ContextMenuParams, type MenuItemConstructorOptions } from 'electron'
import type { CoreEvent } from '../../../shared/contract'
import { EVENT_CHANNEL } from '../../../shared/ipc'

const isMac = process.platform === 'darwin'
const separator = { type: 'separator' } as const

/** The page handles the keys itself, since only it knows when they belong to the terminal. */
function action(label: string, id: string, accelerator?: string): MenuItemConstructorOptions {
  const event: CoreEvent = { type: 'app.action', id }
  const click = (): void => BrowserWindow.getFocusedWindow()?.webContents.send(EVENT_CHANNEL, event)
  return { id, label, accelerator, registerAccelerator: false, click }
}

/** Outside macOS these roles' keys, such as Ctrl+W and Ctrl+R, are a shell's. */
const role = (name: MenuItemConstructorOptions['role']): MenuItemConstructorOptions => ({
  role: name,
  registerAccelerator: isMac,
})

export function installMenu({ newWindow, showLog }: { newWindow: () => void; showLog: () => void }): void {
  const settings = [action('Settings…', 'settings.open', 'CmdOrCtrl+,'), action('API Key…', 'key.open')]
  const macApp: MenuItemConstructorOptions = {
    role: 'appMenu',
    submenu: [
      role('about'),
      separator,
      ...settings,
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
        { label: 'New Window', accelerator: 'CmdOrCtrl+Shift+N', click: newWindow },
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
        { label: 'Show the Error Log', click: showLog },
        ...(isMac ? [] : [separator, role('about')]),
      ],
    },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}

/** Electron gives text no context menu of its own. */
export function showEditMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  if (!isEditable && selectionText === '') return
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  Menu.buildFromTemplate(roles.map(role)).popup({ window })
}
