import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { SCROLLBACK_LINES } from '../../shared/terminal'
import { runAction } from '../actions'
import { useTheme } from '../ui'
import { terminalTheme, token } from './colours'
import { connect } from './connection'
import { routeKey } from './keys'
import { FONT_SIZE, LINE_HEIGHT } from './metrics'
import { keepFitted } from './sizing'

export interface Emulator {
  terminal: Terminal
  search: SearchAddon
}

function createTerminal(host: HTMLElement): Terminal {
  // A click that ends a selection is not meant for the link under it.
  const activate = (event: MouseEvent, url: string): void => {
    if (event.button === 0 && !terminal.hasSelection()) window.open(url, '_blank', 'noopener,noreferrer')
  }
  // A program can give a link any text, so hovering shows where it leads.
  const link = { hover: (_: MouseEvent, url: string) => void (host.title = url), leave: () => void (host.title = '') }

  const terminal = new Terminal({
    allowProposedApi: true,
    scrollback: SCROLLBACK_LINES,
    fontFamily: token('--font-mono'),
    fontSize: FONT_SIZE,
    lineHeight: LINE_HEIGHT,
    minimumContrastRatio: 4.5,
    theme: terminalTheme(useTheme.getState()),
    macOptionClickForcesSelection: true,
    linkHandler: { activate, ...link },
    logLevel: 'off',
  })
  terminal.loadAddon(new WebLinksAddon(activate, link))
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  terminal.attachCustomKeyEventHandler((event) => {
    const route = routeKey(event, terminal.hasSelection())
    if (event.type === 'keydown' && (route === 'copy' || route === 'find')) {
      event.preventDefault()
      runAction(`terminal.${route}`)
    }
    return route === 'shell'
  })
  return terminal
}

/** Draws a terminal of the core's in `host`, at its size. Gives the function that takes it down. */
export function mountEmulator(id: string, host: HTMLElement, onReady: (emulator: Emulator) => void): () => void {
  const terminal = createTerminal(host)
  const [fit, search] = [new FitAddon(), new SearchAddon()]
  terminal.loadAddon(fit)
  terminal.loadAddon(search)
  terminal.open(host)
  // A shortcut that takes the focus away is released elsewhere. xterm would take its keys for held, and drop text that
  // comes without a key, such as dictation or an emoji.
  terminal.textarea?.addEventListener('focus', () => terminal.textarea?.dispatchEvent(new KeyboardEvent('keyup')))

  let stopFitting: (() => void) | undefined
  const emulator = { terminal, search }
  // The snapshot is drawn at the size that it was taken at, and only then fitted.
  const disconnect = connect(id, terminal, () => {
    stopFitting ??= keepFitted(id, terminal, fit, host)
    onReady(emulator)
  })
  const stopTheming = useTheme.subscribe((theme) => void (terminal.options.theme = terminalTheme(theme)))

  return () => {
    stopFitting?.()
    stopTheming()
    disconnect()
    terminal.dispose()
  }
}
