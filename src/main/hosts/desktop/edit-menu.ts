import { Menu, type BrowserWindow, type ContextMenuParams } from 'electron'

/** Electron gives text no context menu of its own. */
export function showEditMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  if (!isEditable && selectionText === '') return
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  Menu.buildFromTemplate(roles.map((role) => ({ role, registerAccelerator: false }))).popup({ window })
}
