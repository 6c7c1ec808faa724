import { call } from '../core'

/** An error's message may quote a file or a key, so only its kind and its place in the code leave the window. */
function log(thrown: unknown): void {
  const { name, message, stack = '' } = thrown instanceof Error ? thrown : new Error()
  // A failure here must not come back as another error to log.
  call('app.logError', { name, stack: stack.replace(message, '') }).catch(console.error)
}

export function logUncaughtErrors(): void {
  // The browser's own notes, such as one on a late ResizeObserver, carry no error.
  window.addEventListener('error', ({ error }) => {
    if (error) log(error)
  })
  window.addEventListener('unhandledrejection', ({ reason }) => log(reason))
}
