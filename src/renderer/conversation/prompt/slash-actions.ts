import { useMemo } from 'react'
import type { SlashCommand } from '../../../shared/slash'
import { useRegistry } from '../../actions/registry'

/** The window's own actions that a message can name, with their ids. */
export const SLASH_ACTIONS = new Map([
  ['plan', 'prompt.plan'],
  ['changes', 'changes.open'],
  ['new', 'conversation.new'],
  ['clear', 'conversation.new'],
  ['compact', 'conversation.compact'],
  ['rename', 'conversation.rename'],
  ['export', 'conversation.export'],
  ['terminal', 'terminal.new'],
  ['settings', 'settings.open'],
  ['mcp', 'settings.mcp'],
  ['help', 'shortcuts.open'],
])

/** Those that can be run now. */
export function useSlashActions(): SlashCommand[] {
  const actions = useRegistry((registry) => registry.actions)
  return useMemo(
    () =>
      [...SLASH_ACTIONS].flatMap(([name, id]) => {
        const action = actions.findLast((each) => each.id === id && each.enabled)
        return action ? { name, description: action.title, usage: '' } : []
      }),
    [actions],
  )
}
