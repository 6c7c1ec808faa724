import { z } from 'zod'
import { command } from './command'

/** Lines kept above the screen, by the core and the window alike. */
export const SCROLLBACK_LINES = 5000

export interface TerminalInfo {
  id: string
  /** The shell's name, or the command line that the agent started. */
  title: string
  /** A `background` terminal runs one command of the agent's. */
  kind: 'shell' | 'background'
  /** While a shell with integration runs a command: its line or, if that is hidden, the title. */
  running?: string
  exitCode?: number
  /** It runs in this draft, and not on the project. */
  draft?: string
}

/** A terminal as it looks now. */
export interface TerminalSnapshot {
  /** Escape sequences that draw it on an empty terminal of this size. */
  data: string
  cols: number
  rows: number
  /** How much output it covers. An output event whose `offset` is no greater is already in it. */
  offset: number
}

export interface CommandTranscript {
  /** Unknown in a shell without integration, where `output` is the end of the screen. */
  command?: string
  output: string
  exitCode?: number
}

export const terminalSizeSchema = z.object({
  cols: z.number().int().min(2).max(1000),
  rows: z.number().int().min(1).max(1000),
})
export type TerminalSize = z.infer<typeof terminalSizeSchema>

const colour = z.string().regex(/^#[0-9a-f]{6}$/i)
const coloursSchema = z.object({
  foreground: colour,
  background: colour,
  cursor: colour,
  ansi: z.array(colour).length(16),
})
export type TerminalColours = z.infer<typeof coloursSchema>

const byId = z.object({ id: z.string() })

export const terminalCommands = {
  'terminal.list': command<TerminalInfo[]>()(z.object({})),
  'terminal.create': command<TerminalInfo>()(z.object({ size: terminalSizeSchema.optional() })),
  /** Starts the output events, which must then be acknowledged. */
  'terminal.attach': command<TerminalSnapshot>()(byId),
  /** The window has drawn the output up to `offset`. */
  'terminal.acknowledge': command()(byId.extend({ offset: z.number().int().nonnegative() })),
  /** With `binary`, each character of `data` stands for one byte. */
  'terminal.input': command()(byId.extend({ data: z.string(), binary: z.boolean().default(false) })),
  'terminal.resize': command()(byId.extend({ size: terminalSizeSchema })),
  /** What programs are told when they ask, in any terminal. */
  'terminal.setColours': command()(coloursSchema),
  'terminal.lastCommand': command<CommandTranscript>()(byId),
  /** Ends every process in it. */
  'terminal.close': command()(byId),
}

export type TerminalEvent =
  | { type: 'terminal.changed'; terminals: TerminalInfo[] }
  /** `offset` counts the terminal's output up to the end of `data`. */
  | { type: 'terminal.output'; id: string; data: string; offset: number }
  | { type: 'terminal.resized'; id: string; size: TerminalSize }
  /** Output went unacknowledged, so it is no longer sent. A window that is still there attaches again. */
  | { type: 'terminal.detached'; id: string }
