import { ShieldCheck, ShieldOff, X } from 'lucide-react'
import prettyBytes from 'pretty-bytes'
import type { ReactNode } from 'react'
import type { CommandOutput } from '../../shared/contract'
import { useAppState } from '../app/app-state'
import { ExactText } from '../commands/exact-text'
import { call } from '../core'
import { SANDBOXES, WALL_VERBS, wallKey } from '../draft/sandbox'
import { Callout, IconButton, showError, useCommand, useCoreEvent, type Loaded } from '../ui'
import styles from './settings.module.css'

function useSystem(): Loaded<CommandOutput<'draft.system'>> {
  const system = useCommand('draft.system', useAppState().project && {})
  useCoreEvent('settings.changed', system.reload)
  return system
}

export function SandboxStatus(): ReactNode {
  const { data, error } = useSystem()
  if (error) return <Callout tone="error">{error}</Callout>
  if (!data) return null
  const { kind, cause, cure } = data.sandbox
  return (
    <section className={styles.sandbox} data-kind={kind} aria-label="This machine">
      {kind === 'none' ? <ShieldOff /> : <ShieldCheck />}
      <div>
        <h3 className={styles.title}>{SANDBOXES[kind].name}</h3>
        <p>{SANDBOXES[kind].meaning}</p>
        {cause && <p>{cause}</p>}
        {cure && <p className={styles.cure}>{cure}</p>}
      </div>
    </section>
  )
}

export function DraftsDiskUse(): ReactNode {
  const { data } = useSystem()
  return (
    data && (
      <p className={styles.list}>
        This project’s drafts use {prettyBytes(data.sizeBytes)} of {prettyBytes(data.limitBytes)}.
      </p>
    )
  )
}

export function OpenedWalls(): ReactNode {
  const { project } = useAppState()
  const { data: walls, error, reload } = useCommand('draft.openedWalls', project && {})
  if (!project) return null
  return (
    <section className={styles.list} aria-label="Allowed for this project">
      <h3 className={styles.title}>Allowed for this project</h3>
      <p className={styles.description}>
        What you allowed on a command’s card with “Always for this project”.{walls?.length === 0 && ' Nothing so far.'}
      </p>
      {error && <Callout tone="error">{error}</Callout>}
      {walls && walls.length > 0 && (
        <ul className={styles.items}>
          {walls.map((wall) => (
            <li key={wallKey(wall)}>
              <code>
                <ExactText text={wall.target} />
              </code>
              <span className={styles.description}>May {WALL_VERBS[wall.kind]}</span>
              <IconButton
                icon={X}
                label={`Stop allowing ${wall.target}`}
                onClick={() => void call('draft.closeWall', { wall }).then(reload, showError)}
              />
            </li>
          ))}
        </ul>
      )}
    </section>
  )
}
