import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import { SCROLLBACK_LINES, type TerminalSize } from '../../shared/terminal'

/** Cursor visibility and the two SGR mouse encodings, which the serializer leaves out. */
const UNSERIALIZED_MODES = [25, 1006, 1016]

/** The core's own copy of what a terminal shows, from which a new window is drawn. */
export class Screen {
  readonly terminal: Terminal
  readonly #serializer = new SerializeAddon()
  readonly #modes = new Map<number, string>()
  /** The rows that scroll, from 1, where a program has set them. The serializer leaves these out too. */
  #region: string | undefined

  constructor(size: TerminalSize) {
    this.terminal = new Terminal({ ...size, scrollback: SCROLLBACK_LINES, allowProposedApi: true, logLevel: 'off' })
    this.terminal.loadAddon(this.#serializer)
    this.terminal.loadAddon(new Unicode11Addon())
    this.terminal.unicode.activeVersion = '11'

    const { parser } = this.terminal
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of UNSERIALIZED_MODES) if (modes.includes(mode)) this.#modes.set(mode, final)
        return false
      })
    }
    parser.registerEscHandler({ final: 'c' }, () => {
      this.#modes.clear()
      this.#region = undefined
      return false
    })
    parser.registerCsiHandler({ final: 'r' }, (rows) => {
      this.#region = rows.join(';')
      return false
    })
    this.terminal.onResize(() => (this.#region = undefined))
  }

  serialize(): string {
    const modes = [...this.#modes].map(([mode, final]) => `\x1b[?${mode}${final}`)
    const { cursorX, cursorY } = this.terminal.buffer.active
    // Setting the region moves the cursor.
    const region = this.#region ? `\x1b[${this.#region}r\x1b[${cursorY + 1};${cursorX + 1}H` : ''
    return this.#serializer.serialize() + modes.join('') + region
  }

  /** Counted from the top of the scrollback. */
  get cursorLine(): number {
    const { baseY, cursorY } = this.terminal.buffer.active
    return baseY + cursorY
  }

  get lastLine(): number {
    return this.terminal.buffer.active.length - 1
  }

  /** The text of lines `first` to `last`, both included, with wrapped lines joined. */
  read(first: number, last: number, firstColumn = 0): string {
    const buffer = this.terminal.buffer.active
    let text = ''
    for (let y = Math.max(first, 0); y <= last; y++) {
      const part = buffer.getLine(y)?.translateToString(true, y === first ? firstColumn : 0) ?? ''
      text += buffer.getLine(y + 1)?.isWrapped ? part : `${part.trimEnd()}\n`
    }
    return text.trimEnd()
  }
}
