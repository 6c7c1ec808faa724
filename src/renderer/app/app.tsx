import { Tooltip } from 'radix-ui'
import { useEffect, useState, type DragEvent, type ReactNode } from 'react'
import { listenForShortcuts } from '../actions/keyboard'
import { ProviderDialogs } from '../providers/provider-dialogs'
import { SettingsDialog } from '../settings/settings-dialog'
import { TrustPrompt } from '../settings/trust-prompt'
import { Button, Callout, showError, useCoreEvent } from '../ui'
import { Toasts } from '../ui/toasts'
import { reconnect } from '../web-socket-bridge'
import { Welcome } from '../welcome/welcome'
import { AppDialogs } from './app-dialogs'
import { useAppState } from './app-state'
import styles from './app.module.css'
import { ErrorBoundary } from './error-boundary'
import { Failure } from './failure'
import { LeaveProjectDialog } from './leave-project'
import { Workbench } from './workbench'

function Disconnected(): ReactNode {
  const [message, setMessage] = useState<string>()
  useCoreEvent('app.disconnected', (event) => setMessage(event.message))
  if (!message) return null
  const action = (
    <Button size="sm" onClick={() => void reconnect().then((obstacle) => obstacle && setMessage(obstacle))}>
      Reconnect
    </Button>
  )
  return (
    <Callout className={styles.disconnected} tone="error" action={action}>
      {message}
    </Callout>
  )
}

/** A browser would leave the app to show a file that is dropped on it. */
function refuseDroppedFiles(event: DragEvent): void {
  if (event.dataTransfer.types.includes('Files')) event.preventDefault()
}

export function App(): ReactNode {
  const { project } = useAppState()
  useEffect(() => listenForShortcuts(), [])
  useCoreEvent('app.problem', ({ message }) => showError(message))

  return (
    <Tooltip.Provider delayDuration={500} disableHoverableContent>
      <ErrorBoundary fallback={(error) => <Failure title="The window ran into a problem" error={error} />}>
        <div className={styles.app} onDragOver={refuseDroppedFiles} onDrop={refuseDroppedFiles}>
          <Disconnected />
          {!project && <TrustPrompt />}
          {project ? <Workbench key={project.root} project={project} /> : <Welcome />}
        </div>
        <AppDialogs />
        <SettingsDialog />
        <ProviderDialogs />
        <LeaveProjectDialog />
      </ErrorBoundary>
      <Toasts />
    </Tooltip.Provider>
  )
}
