import { z } from 'zod'
import { command } from './command'

export interface TerminalInfo {
  id: string
  title: string
}

export const terminalCommands = {
  'terminal.list': command<TerminalInfo[]>()(z.object({})),
}

export type TerminalEvent = { type: 'terminal.changed'; terminals: TerminalInfo[] }
