import { showPane } from '../app/panes'
import { call } from '../core'
import { messageOf, showError } from '../ui'
import { estimateSize } from './metrics'
import { activate, activeOf, useTerminals } from './store'

/** Shows the pane with this terminal in front and focused. */
export function showTerminal(id: string, text?: string): void {
  showPane('terminal')
  activate(id)
  useTerminals.setState({ request: { id, text } })
}

/** Gives the new terminal's id. A failure is shown to the person, in the pane if that is empty. */
export async function startShell(): Promise<string | undefined> {
  useTerminals.setState({ isStarting: true, error: undefined })
  try {
    return (await call('terminal.create', { size: estimateSize() })).id
  } catch (error) {
    if (useTerminals.getState().terminals?.length) showError(error)
    else useTerminals.setState({ error: messageOf(error) })
    return undefined
  } finally {
    useTerminals.setState({ isStarting: false })
  }
}

export function newTerminal(text?: string): void {
  showPane('terminal')
  void startShell().then((id) => id && showTerminal(id, text))
}

export async function newDraftTerminal(conversation: string): Promise<void> {
  // The pane is shown afterwards, since an empty one would start a shell on the project.
  showTerminal((await call('draft.openTerminal', { conversation, size: estimateSize() })).id)
}

/** Types the text at the prompt of a shell on the project, and leaves Enter to the person. */
export function typeInTerminal(text: string): void {
  const state = useTerminals.getState()
  const idle = [activeOf(state), ...(state.terminals ?? [])].find(
    (terminal) =>
      terminal?.kind === 'shell' &&
      !terminal.draft &&
      terminal.running === undefined &&
      terminal.exitCode === undefined,
  )
  if (idle) showTerminal(idle.id, text.trimEnd())
  else newTerminal(text.trimEnd())
}

/** The id of the terminal `step` tabs from the active one, going round at the ends. */
export function neighbourId(step: number): string | undefined {
  const { terminals = [], activeId } = useTerminals.getState()
  const position = terminals.findIndex(({ id }) => id === activeId)
  return terminals.at((position + step) % terminals.length)?.id
}
