import type { ITheme } from '@xterm/xterm'
import type { TerminalColours } from '../../shared/terminal'

/** In the order of their numbers. */
const ANSI = {
  light: {
    black: '#22201c',
    red: '#ae2a24',
    green: '#1a6b38',
    yellow: '#7f5200',
    blue: '#2c4c9c',
    magenta: '#863a8c',
    cyan: '#0f6670',
    white: '#cdc8bc',
    brightBlack: '#676257',
    brightRed: '#c43d32',
    brightGreen: '#237d44',
    brightYellow: '#946200',
    brightBlue: '#3b60bd',
    brightMagenta: '#9c4aa3',
    brightCyan: '#147883',
    brightWhite: '#ffffff',
  },
  dark: {
    black: '#2e2c28',
    red: '#ec8277',
    green: '#7fcb93',
    yellow: '#e6b85c',
    blue: '#8aa5ec',
    magenta: '#d19ad6',
    cyan: '#72c3c9',
    white: '#d3cec3',
    brightBlack: '#8f897c',
    brightRed: '#f6a59c',
    brightGreen: '#9fdcae',
    brightYellow: '#f1cd84',
    brightBlue: '#aec1f4',
    brightMagenta: '#e1b6e5',
    brightCyan: '#99d7dc',
    brightWhite: '#fcfbf8',
  },
} satisfies Record<string, ITheme>

/** xterm takes no CSS variables, so it is handed their present values. */
export const token = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name).trim()

export const terminalColours = (theme: 'light' | 'dark'): TerminalColours => ({
  background: token('--bg'),
  foreground: token('--text'),
  cursor: token('--text'),
  ansi: Object.values(ANSI[theme]),
})

export function terminalTheme(theme: 'light' | 'dark'): ITheme {
  const { background, foreground, cursor } = terminalColours(theme)
  return {
    ...ANSI[theme],
    background,
    foreground,
    cursor,
    cursorAccent: background,
    selectionBackground: token('--selection'),
    selectionInactiveBackground: token('--selection'),
    scrollbarSliderBackground: token('--border-strong'),
    scrollbarSliderHoverBackground: token('--border-control'),
    scrollbarSliderActiveBackground: token('--border-control'),
  }
}
