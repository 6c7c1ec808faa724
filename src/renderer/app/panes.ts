import { setPreference, usePreference } from '../ui'

export type Pane = 'conversations' | 'timeline' | 'terminal'

export const showPane = (pane: Pane): void => setPreference(`pane.${pane}.open`, true)
export const hidePane = (pane: Pane): void => setPreference(`pane.${pane}.open`, false)

export function useIsPaneOpen(pane: Pane): boolean {
  return usePreference(`pane.${pane}.open`, true)[0]
}
