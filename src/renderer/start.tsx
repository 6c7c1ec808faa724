import { startTransition } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app/app'
import { loadAppState } from './app/app-state'
import { logUncaughtErrors } from './app/error-log'
import { Failure } from './app/failure'
import { loadPreferences } from './ui/preferences'
import { followTheme } from './ui/theme'

logUncaughtErrors()

const container = document.getElementById('root')
if (!container) throw new Error('The page has no root element.')
const root = createRoot(container, { onCaughtError: (error) => reportError(error) })

Promise.all([loadAppState(), loadPreferences(), followTheme()]).then(
  // As a transition, the first render is cut into short tasks.
  () => startTransition(() => root.render(<App />)),
  (error: unknown) => root.render(<Failure title="Stet could not start" error={error} />),
)
