/** Tells the desktop app that the launcher writes the API key to its standard input. */
export const KEY_ON_STDIN_FLAG = '--key-on-stdin'

/** Printed once a window is up, so that the launcher can tell a failed start from a later exit. */
export const WINDOW_OPEN_LINE = 'Stet is open.'
