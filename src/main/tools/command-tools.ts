import type { Terminals } from '../terminal/terminals'
import { bashTool } from './bash'
import { bashOutputTool } from './bash-output'
import { killShellTool } from './kill-shell'
import type { Tool } from './types'

export function commandTools(terminals: Terminals): Tool[] {
  return [bashTool(terminals), bashOutputTool(terminals), killShellTool(terminals)]
}
