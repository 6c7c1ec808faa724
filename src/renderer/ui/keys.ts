export const isMac = navigator.userAgent.includes('Macintosh')

const MAC_NAMES: Record<string, string> = { $mod: '⌘', Meta: '⌘', Control: '⌃', Alt: '⌥', Shift: '⇧', Enter: '↵' }
const NAMES: Record<string, string> = {
  $mod: 'Ctrl',
  Control: 'Ctrl',
  Escape: 'Esc',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  Backquote: '`',
  Backslash: '\\',
  BracketLeft: '[',
  BracketRight: ']',
  Comma: ',',
  Period: '.',
  Slash: '/',
}

/** What to print on the keys of a binding in tinykeys' notation, such as `$mod+Shift+KeyP`. */
export function keyLabels(keys: string): string[] {
  return keys.split('+').map((key) => {
    const name = (isMac ? MAC_NAMES[key] : undefined) ?? NAMES[key] ?? key.replace(/^(Key|Digit)(?=.$)/, '')
    return name.length === 1 ? name.toUpperCase() : name
  })
}

/** The key belongs to an input method, where Enter picks a candidate and Escape drops it. */
export function isComposing(event: KeyboardEvent | { nativeEvent: KeyboardEvent }): boolean {
  const native = 'nativeEvent' in event ? event.nativeEvent : event
  // Safari ends the composition before the key that ended it arrives, and marks that key with 229.
  return native.isComposing || native.keyCode === 229
}

/** The event comes from somewhere that takes text. */
export function isTyping(event: Event): boolean {
  const [target] = event.composedPath()
  return target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'))
}
