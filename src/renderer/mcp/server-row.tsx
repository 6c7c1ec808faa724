import { ChevronRight, RotateCw, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { McpServerView } from '../../shared/mcp'
import { ExactText } from '../commands/exact-text'
import { call } from '../core'
import { Badge, Button, IconButton, plural, showError, Spinner, useAttempt } from '../ui'
import { ServerDetails } from './server-details'
import styles from './servers.module.css'

export interface ListedServer {
  name: string
  target: string
  /** Unset for one of the person's own. */
  file?: string
  /** The running server, or why there is none. */
  status: McpServerView | string
  /** Unset where Stet does not edit the file. */
  remove?: () => Promise<void>
}

function State({ server: { state, tools } }: { server: McpServerView }): ReactNode {
  switch (state.kind) {
    case 'starting':
      return (
        <Badge>
          <Spinner /> Starting
        </Badge>
      )
    case 'ready':
      return <Badge tone="added">Ready · {plural(tools.length, 'tool')}</Badge>
    case 'needs-sign-in':
      return <Badge tone="waiting">{state.url ? 'Signing in' : 'Not signed in'}</Badge>
    case 'failed':
      return <Badge tone="danger">Failed</Badge>
  }
}

function Controls({ server: { name, state, isSignedIn } }: { server: McpServerView }): ReactNode {
  // A failure is in the server's state, which the row shows.
  const { busy, attempt } = useAttempt()
  const signIn = async (): Promise<unknown> => window.open(await call('mcp.signIn', { name }), '_blank', 'noreferrer')
  return (
    <>
      {state.kind === 'needs-sign-in' && (
        <Button size="sm" variant={state.url ? 'secondary' : 'primary'} busy={busy} onClick={() => attempt(signIn)}>
          Sign in
        </Button>
      )}
      {isSignedIn && state.kind !== 'needs-sign-in' && (
        <Button size="sm" variant="ghost" onClick={() => void call('mcp.signOut', { name }).catch(showError)}>
          Sign out
        </Button>
      )}
      <IconButton
        icon={RotateCw}
        label={`Restart ${name}`}
        onClick={() => void call('mcp.restart', { name }).catch(showError)}
      />
    </>
  )
}

function Note({ state }: Pick<McpServerView, 'state'>): ReactNode {
  if ('url' in state && state.url) {
    return (
      <p className={styles.note}>
        Finish in your browser. If it did not open,{' '}
        <a href={state.url} target="_blank" rel="noreferrer">
          go to {new URL(state.url).host}
        </a>
        .
      </p>
    )
  }
  return 'problem' in state && <p className={styles.problem}>{state.problem}</p>
}

export function ServerRow({ name, target, file, status, remove }: ListedServer): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const [isRemoving, setRemoving] = useState(false)
  const server = typeof status === 'string' ? undefined : status

  async function removeForGood(): Promise<void> {
    if (server?.isSignedIn) await call('mcp.signOut', { name })
    await remove?.()
  }

  return (
    <li className={styles.server} aria-label={name}>
      <div className={styles.head}>
        <button className={styles.opener} disabled={!server} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight />
          <span className={styles.name}>
            <strong className="truncate">
              <ExactText text={name} />
            </strong>
            {typeof status === 'string' ? <Badge>{status}</Badge> : <State server={status} />}
            {file && <span className={styles.file}>{file}</span>}
          </span>
          <code className="truncate" title={target}>
            <ExactText text={target} />
          </code>
        </button>
        {server && <Controls server={server} />}
        {remove && <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(!isRemoving)} />}
      </div>
      {server && <Note state={server.state} />}
      {isRemoving && (
        <div className={styles.confirm}>
          <p>Remove {name}, with its variables and its sign-in?</p>
          <Button size="sm" onClick={() => setRemoving(false)}>
            Keep
          </Button>
          <Button size="sm" variant="danger" onClick={() => void removeForGood().catch(showError)}>
            Remove
          </Button>
        </div>
      )}
      {isOpen && server && <ServerDetails server={server} />}
    </li>
  )
}
