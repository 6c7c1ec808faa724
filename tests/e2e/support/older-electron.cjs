// Playwright needs this to drive an older Electron, where a current one cannot be had.
process.getBuiltinModule ??= require
// Its Node is also older than any that Stet supports.
AbortSignal.any ??= (signals) => {
  const controller = new AbortController()
  for (const signal of signals) {
    if (signal.aborted) controller.abort(signal.reason)
    else signal.addEventListener('abort', () => controller.abort(signal.reason), { once: true })
  }
  return controller.signal
}
// It has only the earlier form of the secret store.
// eslint-disable-next-line @typescript-eslint/no-require-imports -- Electron loads this file as CommonJS.
const { safeStorage } = require('electron')
safeStorage.encryptStringAsync ??= async (text) => safeStorage.encryptString(text)
safeStorage.decryptStringAsync ??= async (bytes) => ({
  result: safeStorage.decryptString(bytes),
  shouldReEncrypt: false,
})
