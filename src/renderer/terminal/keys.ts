import { isMac } from '../ui'

const isWindows = navigator.userAgent.includes('Windows')

export const KEYS = {
  copy: isMac ? '$mod+KeyC' : 'Control+Shift+KeyC',
  paste: isMac ? '$mod+KeyV' : 'Control+Shift+KeyV',
  find: '$mod+Shift+KeyF',
  send: '$mod+Shift+KeyL',
  create: 'Control+Shift+Backquote',
  next: '$mod+Shift+BracketRight',
  previous: '$mod+Shift+BracketLeft',
}

/** Who gets a key that is pressed in the terminal. `page` covers Stet's shortcuts and the browser's own paste. */
export function routeKey(event: KeyboardEvent, hasSelection: boolean): 'shell' | 'page' | 'copy' | 'find' {
  const { code, ctrlKey, shiftKey, metaKey, altKey } = event
  if (metaKey) return code === 'KeyF' && !shiftKey ? 'find' : 'page'
  // AltGr arrives as Ctrl and Alt together, and types a character.
  if (!ctrlKey || altKey) return 'shell'
  if (code === 'Backquote') return 'page'
  if (code === 'KeyC' && (shiftKey || (isWindows && hasSelection))) return 'copy'
  if (code === 'KeyV' && isWindows) return 'page'
  // Ctrl+Shift with a digit or a minus is how Ctrl+@, Ctrl+^ and Ctrl+_ are typed.
  return shiftKey && /^(Key|Bracket|Enter)/.test(code) ? 'page' : 'shell'
}
