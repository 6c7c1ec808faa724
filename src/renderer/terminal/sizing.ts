import type { FitAddon } from '@xterm/addon-fit'
import type { Terminal } from '@xterm/xterm'
import { call, on } from '../core'
import { showError } from '../ui'

const RESIZE_DELAY_MS = 30
const SMALLEST = { cols: 10, rows: 2 }
const LARGEST = 1000

/**
 * A terminal has one size, however many windows show it: that of the window which was used last. This asks for the
 * size of `host` whenever this window is that one, and gives the function that stops.
 */
export function keepFitted(id: string, terminal: Terminal, fit: FitAddon, host: HTMLElement): () => void {
  let timer: number | undefined

  function askForOwnSize(): void {
    const { cols = 0, rows = 0 } = fit.proposeDimensions() ?? {}
    // A hidden or collapsed terminal keeps its size, so that its programs do not redraw into nothing.
    if (document.hidden || host.clientHeight === 0 || cols < SMALLEST.cols || rows < SMALLEST.rows) return
    const size = { cols: Math.min(cols, LARGEST), rows: Math.min(rows, LARGEST) }
    call('terminal.resize', { id, size }).catch(showError)
  }

  const observer = new ResizeObserver(() => {
    clearTimeout(timer)
    timer = window.setTimeout(askForOwnSize, RESIZE_DELAY_MS)
  })
  observer.observe(host)
  const listening = new AbortController()
  const { signal } = listening
  window.addEventListener('focus', askForOwnSize, { signal })
  document.addEventListener('visibilitychange', askForOwnSize, { signal })
  terminal.textarea?.addEventListener('focus', askForOwnSize, { signal })
  const stopListening = on('app.windowClosed', askForOwnSize)
  askForOwnSize()

  return () => {
    clearTimeout(timer)
    observer.disconnect()
    listening.abort()
    stopListening()
  }
}
