import { useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import type { McpServerView } from '../../shared/mcp'
import { Badge, CopyButton, Segmented, useCommand, useCoreEvent } from '../ui'
import styles from './servers.module.css'

const RULINGS = { allow: <Badge tone="added">Allowed</Badge>, deny: <Badge tone="danger">Denied</Badge>, ask: null }

function Log({ name }: { name: string }): ReactNode {
  const { data: log, error, reload } = useCommand('mcp.log', { name })
  const box = useRef<HTMLPreElement>(null)
  const isAtEnd = useRef(true)
  useCoreEvent('mcp.logged', (event) => event.name === name && reload())
  useLayoutEffect(() => {
    if (box.current && isAtEnd.current) box.current.scrollTop = box.current.scrollHeight
  }, [log])
  return (
    <pre
      ref={box}
      className={styles.log}
      role="group"
      aria-label="Log"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < 4
      }}
    >
      {error ?? log}
    </pre>
  )
}

function Tools({ tools }: Pick<McpServerView, 'tools'>): ReactNode {
  if (tools.length === 0) return <p className={styles.none}>It has named no tools.</p>
  return (
    <ul className={styles.offers} aria-label="Tools">
      {tools.map(({ name, ownName, description, ruling }) => (
        <li key={name}>
          <code className="truncate">{ownName}</code>
          <span className="truncate" title={description}>
            {description}
          </span>
          {RULINGS[ruling]}
          <CopyButton text={name} label={`Copy the rule ${name}`} />
        </li>
      ))}
    </ul>
  )
}

function Prompts({ prompts }: Pick<McpServerView, 'prompts'>): ReactNode {
  if (prompts.length === 0) return <p className={styles.none}>It has named no prompts.</p>
  return (
    <ul className={styles.offers} aria-label="Prompts" tabIndex={0}>
      {prompts.map(({ name, usage, description }) => (
        <li key={name}>
          <code className="truncate">
            /{name} {usage}
          </code>
          <span className="truncate" title={description}>
            {description}
          </span>
        </li>
      ))}
    </ul>
  )
}

const PARTS = [
  { value: 'tools', label: 'Tools' },
  { value: 'prompts', label: 'Prompts' },
  { value: 'log', label: 'Log' },
] as const

export function ServerDetails({ server }: { server: McpServerView }): ReactNode {
  const [part, setPart] = useState<(typeof PARTS)[number]['value']>(server.state.kind === 'failed' ? 'log' : 'tools')
  return (
    <div className={styles.details}>
      <Segmented label={`What to show of ${server.name}`} value={part} options={PARTS} onChange={setPart} />
      {part === 'tools' && <Tools tools={server.tools} />}
      {part === 'prompts' && <Prompts prompts={server.prompts} />}
      {part === 'log' && <Log name={server.name} />}
    </div>
  )
}
