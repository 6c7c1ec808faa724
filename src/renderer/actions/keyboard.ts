import { matchKeyBindingPress, parseKeybinding } from 'tinykeys'
import { on } from '../core'
import { isComposing, isTyping } from '../ui'
import { bindingsOf, runAction, useRegistry } from './registry'

const isDialogOpen = (): boolean => document.querySelector('[data-modal]') !== null

/** A shell and the programs in it use Ctrl and Alt with nearly every key. */
const terminalCanSpare = (event: KeyboardEvent): boolean =>
  event.metaKey || (event.ctrlKey && (event.shiftKey || event.code === 'Backquote'))

const isInTerminal = ({ target }: Event): boolean => target instanceof Element && target.closest('.xterm') !== null

function runShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event) || isDialogOpen()) return
  if (isTyping(event) && !event.ctrlKey && !event.metaKey && !event.altKey) return

  // On a layout without Latin letters, a letter stands for the key that has it on a US keyboard.
  const isLatin = event.key.charCodeAt(0) < 0x250
  const matches = (binding: string): boolean =>
    parseKeybinding(isLatin ? binding : binding.replace(/\+([A-Z])$/, '+Key$1')).every((press) =>
      matchKeyBindingPress(event, press),
    )
  const action = useRegistry.getState().actions.findLast((other) => other.enabled && bindingsOf(other).some(matches))
  if (!action) return
  event.preventDefault()
  event.stopPropagation()
  // A held key would allow one command after another unseen.
  if (!event.repeat) runAction(action.id)
}

/** Runs actions from the keyboard and from the native menus, and gives the function that stops it. */
export function listenForShortcuts(): () => void {
  const listening = new AbortController()
  const { signal } = listening
  // The terminal keeps every key that reaches it, so what it can spare is taken on the way down.
  window.addEventListener('keydown', (event) => isInTerminal(event) && terminalCanSpare(event) && runShortcut(event), {
    signal,
    capture: true,
  })
  window.addEventListener('keydown', (event) => isInTerminal(event) || runShortcut(event), { signal })
  const stopMenus = on('app.action', ({ id }) => isDialogOpen() || runAction(id))
  return () => {
    listening.abort()
    stopMenus()
  }
}
