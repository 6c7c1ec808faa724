import { setImmediate as nextTurn } from 'node:timers/promises'
import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import { SCROLLBACK_LINES, type TerminalSize } from '../../shared/terminal'

/** Cursor visibility and the two SGR mouse encodings, which the serializer leaves out. */
const UNSERIALIZED_MODES = [25, 1006, 1016]
const LINES_A_TURN = 40

/** The core's own copy of what a terminal shows, from which a new window is drawn. */
export class Screen {
  readonly terminal: Terminal
  readonly #serializer = new SerializeAddon()
  readonly #modes = new Map<number, string>()
  /** The rows that scroll, from 1, where a program has set them. The serializer leaves these out too. */
  #region: string | undefined
  /** Changes that wait while the screen is held still. */
  #held: (() => void)[] | undefined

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

  #whenFree(change: () => void): void {
    if (this.#held) this.#held.push(change)
    else change()
  }

  /** Calls back once the data is on the screen. */
  readonly write = (data: string, done: () => void): void => this.#whenFree(() => this.terminal.write(data, done))

  resize({ cols, rows }: TerminalSize): void {
    this.#whenFree(() => this.terminal.resize(cols, rows))
  }

  /** Runs `work` once all that was written is on the screen, and keeps the screen from changing until it ends. */
  holdStill<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve) =>
      this.#whenFree(() => {
        const held: (() => void)[] = (this.#held = [])
        const release = (): void => {
          this.#held = undefined
          for (const change of held) this.#whenFree(change)
        }
        this.terminal.write('', () => resolve(work().finally(release)))
      }),
    )
  }

  /** A full scrollback takes too long for one turn of the event loop, so the screen must be held still. */
  async serialize(): Promise<string> {
    const { normal } = this.terminal.buffer
    let data = ''
    let start = 0
    for (; start + LINES_A_TURN < normal.baseY; start += LINES_A_TURN) {
      const end = start + LINES_A_TURN - 1
      data += this.#serializer.serialize({ range: { start, end }, excludeAltBuffer: true, excludeModes: true })
      data += normal.getLine(end + 1)?.isWrapped ? '\x1b[0m' : '\x1b[0m\r\n'
      await nextTurn()
    }
    return data + this.#serializer.serialize({ scrollback: normal.baseY - start }) + this.#serializeModes()
  }

  #serializeModes(): string {
    const modes = [...this.#modes].map(([mode, final]) => `\x1b[?${mode}${final}`)
    const { cursorX, cursorY } = this.terminal.buffer.active
    // Setting the region moves the cursor.
    const region = this.#region ? `\x1b[${this.#region}r\x1b[${cursorY + 1};${cursorX + 1}H` : ''
    return modes.join('') + region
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
