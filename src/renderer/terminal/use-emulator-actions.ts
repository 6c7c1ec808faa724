import type { Terminal } from '@xterm/xterm'
import { useAction } from '../actions'
import { showPane } from '../app/panes'
import { addToPrompt } from '../conversation/prompt-inbox'
import { call } from '../core'
import { KEYS } from './keys'
import { quoteCommand, quoteSelection } from './transcript'

export const GROUP = 'Terminal'
export const SCREEN_READER_PREFERENCE = 'terminal.screenReader'

/** What can be done with the terminal that is in front. */
export function useEmulatorActions(id: string, terminal: Terminal, openFind: () => void): void {
  useAction({
    id: 'terminal.send',
    title: 'Send the selection or the last command to the agent',
    group: GROUP,
    keys: KEYS.send,
    async run() {
      const selection = terminal.getSelection().trimEnd()
      addToPrompt(selection ? quoteSelection(selection) : quoteCommand(await call('terminal.lastCommand', { id })))
      terminal.clearSelection()
    },
  })
  useAction({
    id: 'terminal.find',
    title: 'Find in terminal',
    group: GROUP,
    keys: KEYS.find,
    run() {
      showPane('terminal')
      openFind()
    },
  })
  useAction({
    id: 'terminal.copy',
    title: 'Copy the terminal’s selection',
    group: GROUP,
    async run() {
      if (!terminal.hasSelection()) return
      await navigator.clipboard.writeText(terminal.getSelection())
      terminal.clearSelection()
    },
  })
  useAction({
    id: 'terminal.paste',
    title: 'Paste into the terminal',
    group: GROUP,
    async run() {
      terminal.paste(await navigator.clipboard.readText())
      terminal.focus()
    },
  })
  useAction({
    id: 'terminal.selectAll',
    title: 'Select all of the terminal',
    group: GROUP,
    run: () => terminal.selectAll(),
  })
}
