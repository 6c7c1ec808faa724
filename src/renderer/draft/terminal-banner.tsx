import { ExternalLink, FilePen } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import { call } from '../core'
import { Button, showError, useCommand } from '../ui'
import styles from './draft.module.css'

/** Nothing tells of a new listener, so the ports are asked for while the tab is in view. */
const PORTS_POLL_MS = 1500

function Ports({ draft }: { draft: string }): ReactNode {
  const { data: ports = [], error, loading, reload } = useCommand('draft.ports', { id: draft })
  useEffect(() => {
    if (loading || error !== undefined) return
    const timer = setTimeout(reload, PORTS_POLL_MS)
    return () => clearTimeout(timer)
  }, [loading, error, reload])

  async function open(port: number): Promise<void> {
    const { url } = await call('draft.openPort', { id: draft, port })
    window.open(url, '_blank', 'noopener,noreferrer')
  }
  return ports.map((port) => (
    <Button key={port} size="sm" icon={ExternalLink} onClick={() => void open(port).catch(showError)}>
      Open port {port}
    </Button>
  ))
}

/** Heads a terminal that runs in a draft. */
export function TerminalBanner({ draft, isLive }: { draft: string; isLive: boolean }): ReactNode {
  const sandbox = useCommand('draft.system', {}).data?.sandbox
  return (
    <div className={styles.banner} role="group" aria-label="In the draft">
      <FilePen />
      <strong>In the draft</strong>
      <span className="truncate">
        {sandbox?.kind === 'none'
          ? 'Not contained: what you write in lent folders, such as node_modules, is real.'
          : sandbox && 'What you change here reaches the project only when you apply the draft.'}
      </span>
      {isLive && <Ports draft={draft} />}
    </div>
  )
}
