import type { IMarker } from '@xterm/headless'
import type { CommandTranscript } from '../../shared/terminal'
import type { Screen } from './screen'

const TRANSCRIPT_LINES = 200
const PASTE_START = '\x1b[200~'

export interface MarkListener {
  /** The command is unknown when the person hid it with a leading space. */
  started(command: string | undefined): void
  /** The next of several pasted lines starts. */
  continued(): void
  finished(): void
}

export interface ShellMarks {
  /** `unknown` until the shell shows that it has the integration. */
  state(): 'unknown' | 'prompt' | 'running'
  lastCommand(): CommandTranscript
  /** Is told what goes to the shell. */
  noteInput(data: string): void
}

const unescape = (text: string): string =>
  text.replace(/\\x([0-9a-f]{2})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))

/** One leading space hides a command. More than one is indentation. */
const withoutHiddenLines = (lines: string): string => lines.replace(/\n \S.*/g, '\n…')

/**
 * Follows the marks that resources/shell prints: OSC 133 A, B, C and D around prompts and commands, and OSC 633 E
 * with the command line. Only those that end in the nonce count, so printed text and nested shells cannot pose as one.
 */
export function followShellMarks(screen: Screen, nonce: string, listener: MarkListener): ShellMarks {
  const { terminal } = screen
  let state: ReturnType<ShellMarks['state']> = 'unknown'
  let inputStart: { marker?: IMarker; column: number } = { column: 0 }
  let outputStart: IMarker | undefined
  let announced: string | undefined
  /** Bash announces pasted lines one by one, with no prompt between them. They count as one command, as in zsh. */
  let pastedLines: 'typed' | 'running' | undefined
  let last: CommandTranscript | undefined

  /** Bash cannot name a command that its history did not take, such as a repeated one. */
  function typedLine(): string {
    const line = inputStart.marker?.line ?? -1
    return line < 0 ? '' : screen.read(line, screen.cursorLine - 1, inputStart.column)
  }

  function outputUpTo(end: number): string {
    const start = outputStart?.line ?? -1
    const first = Math.max(start, end - TRANSCRIPT_LINES)
    return (first > Math.max(start, 0) ? '[… earlier output left out …]\n' : '') + screen.read(first, end)
  }

  function start(): void {
    const line = (pastedLines && withoutHiddenLines(typedLine())) || (announced ?? typedLine())
    const command = line.startsWith(' ') ? undefined : line.trim() || undefined
    pastedLines &&= 'running'
    outputStart?.dispose()
    outputStart = terminal.registerMarker()
    state = 'running'
    last = { command, output: '' }
    listener.started(command)
  }

  function finish(exitCode?: number): void {
    const wasRunning = state === 'running'
    state = 'prompt'
    pastedLines = undefined
    if (!wasRunning) return
    last = { ...last, output: outputUpTo(screen.cursorLine), exitCode }
    listener.finished()
  }

  function onMark(data: string): boolean {
    const [kind, ...fields] = data.split(';')
    if (fields.pop() !== nonce) return true
    if (kind === 'A') finish()
    if (kind === 'B') {
      inputStart.marker?.dispose()
      inputStart = { marker: terminal.registerMarker(), column: terminal.buffer.active.cursorX }
    }
    if (kind === 'C') {
      if (pastedLines === 'running') listener.continued()
      else start()
      announced = undefined
    }
    if (kind === 'D') finish(Number(fields[0]))
    if (kind === 'E') announced = unescape(fields[0] ?? '')
    return true
  }

  terminal.parser.registerOscHandler(133, onMark)
  terminal.parser.registerOscHandler(633, onMark)

  return {
    state: () => state,
    noteInput(data) {
      if (state === 'prompt' && data.includes(PASTE_START) && /[\r\n]/.test(data)) pastedLines = 'typed'
    },
    lastCommand() {
      if (!last) return { output: screen.read(screen.cursorLine - terminal.rows, screen.lastLine) }
      return state === 'running' ? { ...last, output: outputUpTo(screen.lastLine) } : last
    },
  }
}
