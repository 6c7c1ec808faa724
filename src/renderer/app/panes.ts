import { useSyncExternalStore } from 'react'
import { create } from 'zustand'
import { setPreference, usePreference } from '../ui'

export type Pane = 'conversations' | 'timeline' | 'terminal'

/** Too narrow for both side panes: only the one shown last is open. */
const narrowWindow = matchMedia('(max-width: 999px)')

function onWidthChange(listener: () => void): () => void {
  narrowWindow.addEventListener('change', listener)
  return () => narrowWindow.removeEventListener('change', listener)
}

/** The panes that are closed for now, to give the middle more room. That is not remembered. */
const useAside = create<Pane[]>(() => [])

/** Closes every pane until it is shown again, and gives the function that brings them all back. */
export function setPanesAside(): () => void {
  useAside.setState(['conversations', 'timeline', 'terminal'], true)
  return () => useAside.setState([], true)
}

export function showPane(pane: Pane): void {
  useAside.setState((aside) => aside.filter((other) => other !== pane), true)
  setPreference(`pane.${pane}.open`, true)
  if (pane !== 'terminal') setPreference('pane.lastSide', pane)
}

export const hidePane = (pane: Pane): void => setPreference(`pane.${pane}.open`, false)

export function useIsPaneOpen(pane: Pane): boolean {
  const [isWanted] = usePreference(`pane.${pane}.open`, true)
  const [lastSide] = usePreference<Pane>('pane.lastSide', 'timeline')
  const isNarrow = useSyncExternalStore(onWidthChange, () => narrowWindow.matches)
  const isAside = useAside((aside) => aside.includes(pane))
  return isWanted && !isAside && (pane === 'terminal' || !isNarrow || lastSide === pane)
}
