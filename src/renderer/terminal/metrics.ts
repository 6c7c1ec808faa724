import type { TerminalSize } from '../../shared/terminal'

export const FONT_SIZE = 12
export const LINE_HEIGHT = 1.1
/** The id of the element that the active terminal fills. */
export const PANEL_ID = 'terminal-panel'

/** A shell draws its first prompt before its terminal can be measured. Too narrow does no harm; too wide would. */
export function estimateSize(): TerminalSize | undefined {
  const panel = document.getElementById(PANEL_ID)
  const cols = Math.floor((panel?.clientWidth ?? 0) / (FONT_SIZE * 0.7))
  const rows = Math.floor((panel?.clientHeight ?? 0) / (FONT_SIZE * 1.6))
  return cols >= 20 ? { cols: Math.min(cols, 1000), rows: Math.max(rows, 5) } : undefined
}
