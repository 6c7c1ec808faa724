import { Plug, Plus } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import type { McpServerView } from '../../shared/mcp'
import { targetOf } from '../../shared/mcp-words'
import type { SettingsScope, SettingsView } from '../../shared/settings'
import type { SettingsFile } from '../../shared/settings-schema'
import { call } from '../core'
import { useSettingsView, type EditedFile } from '../settings/settings-store'
import shared from '../settings/settings.module.css'
import { TrustStatus } from '../settings/trust-prompt'
import { Button, Callout, EmptyState } from '../ui'
import { AddServer } from './add-server'
import { ServerRow, type ListedServer } from './server-row'
import styles from './servers.module.css'
import { useMcpServers } from './use-servers'

const WAITS_FOR_TRUST = 'Off until trusted'

/** Every server that any file names. Of two with one name, the first is in force. */
function listedIn(view: SettingsView, running: McpServerView[] | undefined): ListedServer[] {
  const sources: { servers: SettingsFile['mcpServers']; scope?: SettingsScope; file?: string }[] = [
    { servers: view.user.values.mcpServers, scope: 'user' },
    { servers: view.project?.values.mcpServers, scope: 'project', file: '.stet/settings.json' },
    { servers: view.mcpFile?.servers, file: '.mcp.json' },
  ]
  const all = sources.flatMap(({ servers = {}, ...source }) =>
    Object.entries(servers).map(([name, setting]) => ({ name, setting, ...source })),
  )
  return all.map(({ name, setting, scope, file }, index) => {
    function status(): ListedServer['status'] {
      if (!view.project) return 'Starts in a project'
      if (all.findIndex((other) => other.name === name) < index) return 'Off: its name is taken'
      if (file && view.trust?.status !== 'trusted') return WAITS_FOR_TRUST
      return running?.find((server) => server.name === name) ?? 'Not started'
    }
    const remove = scope && (() => call('settings.set', { scope, key: ['mcpServers', name], value: null }))
    return { name, target: targetOf(setting), file, status: status(), remove }
  })
}

export function ServersSection({ file }: { file: EditedFile }): ReactNode {
  const view = useSettingsView()
  const { data: running, error } = useMcpServers(view?.project !== undefined)
  const [isAdding, setAdding] = useState(false)
  const addButton = useRef<HTMLButtonElement>(null)
  if (!view) return null
  const listed = listedIn(view, running)
  const needsTrust = file.scope === 'user' && listed.some(({ status }) => status === WAITS_FOR_TRUST)

  function stopAdding(): void {
    flushSync(() => setAdding(false))
    addButton.current?.focus()
  }

  return (
    <section className={styles.section} aria-label="MCP servers">
      <header className={styles.header}>
        <div>
          <h3 className={shared.title}>MCP servers</h3>
          <p className={shared.description}>They run with your rights. Their tools ask, unless a rule allows them.</p>
        </div>
        <Button ref={addButton} icon={Plus} disabled={isAdding} onClick={() => setAdding(true)}>
          Add a server
        </Button>
      </header>
      {isAdding && <AddServer file={file} onDone={stopAdding} />}
      {error && <Callout tone="error">{error}</Callout>}
      {needsTrust && view.trust && <TrustStatus trust={view.trust} />}
      {view.mcpFile?.problems.map((problem) => (
        <Callout key={problem} tone="warning">
          {problem}
        </Callout>
      ))}
      {listed.length > 0 && (
        <ul className={styles.servers}>
          {listed.map((server) => (
            <ServerRow key={`${server.file} ${server.name}`} {...server} />
          ))}
        </ul>
      )}
      {listed.length === 0 && !isAdding && (
        <EmptyState icon={Plug} title="No servers yet">
          A server gives the agent more tools, such as a browser or an issue tracker. Those in a project’s .mcp.json
          appear here too.
        </EmptyState>
      )}
    </section>
  )
}
