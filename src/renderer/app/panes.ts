import { useSyncExternalStore } from 'react'
import { setPreference, usePreference } from '../ui'

export type Pane = 'conversations' | 'timeline' | 'terminal'

/** Too narrow for both side panes: only the one shown last is open. */
const narrowWindow = matchMedia('(max-width: 999px)')

function onWidthChange(listener: () => void): () => void {
  narrowWindow.addEventListener('change', listener)
  return () => narrowWindow.removeEventListener('change', listener)
}

export function showPane(pane: Pane): void {
  setPreference(`pane.${pane}.open`, true)
  if (pane !== 'terminal') setPreference('pane.lastSide', pane)
}

export const hidePane = (pane: Pane): void => setPreference(`pane.${pane}.open`, false)

export function useIsPaneOpen(pane: Pane): boolean {
  const [isWanted] = usePreference(`pane.${pane}.open`, true)
  const [lastSide] = usePreference<Pane>('pane.lastSide', 'timeline')
  const isNarrow = useSyncExternalStore(onWidthChange, () => narrowWindow.matches)
  return isWanted && (pane === 'terminal' || !isNarrow || lastSide === pane)
}
