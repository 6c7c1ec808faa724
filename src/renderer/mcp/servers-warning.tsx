import { Unplug } from 'lucide-react'
import type { ReactNode } from 'react'
import type { McpServerView } from '../../shared/mcp'
import { runAction } from '../actions'
import { IconButton } from '../ui'
import styles from './servers.module.css'

const TROUBLES: Partial<Record<McpServerView['state']['kind'], string>> = {
  failed: 'has failed',
  'needs-sign-in': 'needs you to sign in',
}

/** Shown only while the agent has to go without a server. */
export function ServersWarning({ servers }: { servers: McpServerView[] }): ReactNode {
  const troubled = servers.filter(({ state }) => TROUBLES[state.kind])
  const [first] = troubled
  if (!first) return null
  const label =
    troubled.length > 1
      ? `${troubled.length} MCP servers need you`
      : `The MCP server ${first.name} ${TROUBLES[first.state.kind]}`
  return <IconButton className={styles.warning} icon={Unplug} label={label} onClick={() => runAction('settings.mcp')} />
}
