/** Tells the desktop app that the launcher writes the credentials to its standard input, as JSON. */
export const CREDENTIALS_ON_STDIN_FLAG = '--credentials-on-stdin'

/** Has the app load a page in a hidden window and end. It leaves an app that is running alone. */
export const TRIAL_FLAG = '--try-window'

/** Printed once a window is up, so that the launcher can tell a failed start from a later exit. */
export const WINDOW_OPEN_LINE = 'Stet is open.'
