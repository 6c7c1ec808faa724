import type { Terminal } from '@xterm/xterm'
import type { EventOf } from '../../shared/contract'
import type { TerminalSize } from '../../shared/terminal'
import { call, on } from '../core'
import { showError } from '../ui'
import { leaveQueriesUnanswered } from './queries'

/** Well under the backlog at which the core lets a paused program go on. */
const ACKNOWLEDGE_EVERY = 16 * 1024
/** The core keeps pace with the fastest window, so a slower one starts afresh when it is this far behind. */
const LONGEST_BACKLOG = 4 * 1024 * 1024
const FULL_RESET = '\x1bc'

type Change = EventOf<'terminal.output' | 'terminal.resized'>

/** Ties an xterm to a terminal in the core, and gives the function that unties them. */
export function connect(id: string, terminal: Terminal, onDrawn: () => void): () => void {
  /** What came while a snapshot was on its way. Undefined once that is drawn. */
  let early: Change[] | undefined
  let acknowledged = 0
  let isConnected = true

  const fail = (error: unknown): void => {
    if (isConnected) showError(error)
  }

  const resize = ({ cols, rows }: TerminalSize): void => terminal.write('', () => terminal.resize(cols, rows))

  function follow(change: Change): void {
    if (change.id !== id) return
    if (early) early.push(change)
    else if (change.type === 'terminal.resized') resize(change.size)
    else draw(change)
  }

  function draw({ data, offset }: EventOf<'terminal.output'>): void {
    if (offset - acknowledged > LONGEST_BACKLOG) return attach()
    terminal.write(data, () => {
      if (offset - acknowledged < ACKNOWLEDGE_EVERY) return
      acknowledged = offset
      call('terminal.acknowledge', { id, offset }).catch(fail)
    })
  }

  async function drawSnapshot(): Promise<void> {
    const { data, cols, rows, offset } = await call('terminal.attach', { id })
    if (!isConnected) return
    acknowledged = offset
    terminal.write(FULL_RESET)
    resize({ cols, rows })
    // xterm parses each write in one go, so a long scrollback goes in pieces.
    for (let start = 0; start < data.length; start += ACKNOWLEDGE_EVERY) {
      terminal.write(data.slice(start, start + ACKNOWLEDGE_EVERY))
    }
    terminal.write('', () => isConnected && onDrawn())
    const later = early?.filter((change) => change.type === 'terminal.resized' || change.offset > offset) ?? []
    early = undefined
    later.forEach(follow)
  }

  function attach(): void {
    if (early) return
    early = []
    drawSnapshot().catch(fail)
  }

  const send = (data: string, binary: boolean): void => void call('terminal.input', { id, data, binary }).catch(fail)
  const stops = [
    on('terminal.output', follow),
    on('terminal.resized', follow),
    on('terminal.detached', (event) => event.id === id && attach()),
    terminal.onData((data) => send(data, false)).dispose,
    terminal.onBinary((data) => send(data, true)).dispose,
  ]
  leaveQueriesUnanswered(terminal)
  attach()

  return () => {
    isConnected = false
    stops.forEach((stop) => stop())
  }
}
