import { create } from 'zustand'
import type { TerminalInfo } from '../../shared/terminal'
import { call, on } from '../core'
import { getPreference, messageOf, setPreference, showError, useTheme } from '../ui'
import { terminalColours } from './colours'

const ACTIVE_PREFERENCE = 'terminal.active'

interface TerminalState {
  /** Undefined while they load. */
  terminals?: TerminalInfo[]
  activeId?: string
  /** Why the terminals could not be listed, or a shell could not start. */
  error?: string
  isStarting: boolean
  /** The terminal takes the focus, and types the text, as soon as it is drawn. */
  request?: { id: string; text?: string }
}

export const useTerminals = create<TerminalState>(() => ({ isStarting: false }))

export const activeOf = ({ terminals, activeId }: TerminalState): TerminalInfo | undefined =>
  terminals?.find(({ id }) => id === activeId)

export const isBusy = ({ kind, running, exitCode }: TerminalInfo): boolean =>
  exitCode === undefined && (kind === 'background' || running !== undefined)

export function activate(id: string): void {
  useTerminals.setState({ activeId: id })
  setPreference(ACTIVE_PREFERENCE, id)
}

/** When the active terminal has gone, its neighbour takes its place, and the focus if it had that. */
function receive(terminals: TerminalInfo[]): void {
  useTerminals.setState(({ terminals: before = [], activeId, request }) => {
    if (terminals.some(({ id }) => id === activeId)) return { terminals }
    const position = before.findIndex(({ id }) => id === activeId)
    const next = terminals[Math.max(0, Math.min(position, terminals.length - 1))]
    const hadFocus = Boolean(document.activeElement?.closest('.xterm'))
    return { terminals, activeId: next?.id, request: next && hadFocus ? { id: next.id } : request }
  })
}

const tellColours = (theme: 'light' | 'dark'): void =>
  void call('terminal.setColours', terminalColours(theme)).catch(showError)

/** Keeps the store in step with the open project, and gives the function that stops and empties it. */
export function followTerminals(): () => void {
  let isFollowing = true
  useTerminals.setState({ activeId: getPreference<string | undefined>(ACTIVE_PREFERENCE, undefined) })
  const stop = on('terminal.changed', ({ terminals }) => receive(terminals))
  const stopTellingColours = useTheme.subscribe(tellColours)
  tellColours(useTheme.getState())
  call('terminal.list', {}).then(
    (terminals) => isFollowing && receive(terminals),
    (error: unknown) => isFollowing && useTerminals.setState({ terminals: [], error: messageOf(error) }),
  )
  return () => {
    isFollowing = false
    stop()
    stopTellingColours()
    useTerminals.setState(useTerminals.getInitialState(), true)
  }
}
