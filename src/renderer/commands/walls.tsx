import { Check, RotateCw, ShieldAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Wall } from '../../shared/draft'
import { revealEnd } from '../conversation/reveal'
import { call, on } from '../core'
import { WALL_VERBS, wallKey } from '../draft/sandbox'
import { createProjectStore } from '../shown-project'
import { Button, showError, Spacer, useAttempt } from '../ui'
import styles from './commands.module.css'
import { ExactText } from './exact-text'

interface Opened {
  conversation: string
  callId: string
  wall: Wall
  scope: 'once' | 'project'
  /** The agent has been asked to try again. */
  isTold?: true
}

/** What was allowed on a card, until the turn that could use it ends. A card unmounts when it is scrolled away. */
const useOpened = createProjectStore<Opened[]>(() => [])
const busy = new Set<string>()

on('conversation.changed', ({ summary: { id, activity } }) => {
  if (activity.kind !== 'idle') return void busy.add(id)
  if (!busy.delete(id)) return
  const lasts = ({ conversation, scope, isTold }: Opened): boolean =>
    conversation !== id || scope === 'project' || !isTold
  useOpened.setState((all) => all.filter(lasts), true)
})

/** What stopped a contained command, and the ways to let it through. */
export function Walls({
  conversation,
  callId,
  walls,
}: {
  conversation: string
  callId: string
  walls: Wall[]
}): ReactNode {
  const opened = useOpened().filter((one) => one.callId === callId)
  const untold = opened.filter(({ isTold }) => !isTold)
  const { busy: isSending, error, attempt } = useAttempt()

  async function allow(wall: Wall, scope: Opened['scope']): Promise<void> {
    await call('draft.openWall', { conversation, wall, scope })
    useOpened.setState((all) => [...all, { conversation, callId, wall, scope }], true)
  }

  async function tryAgain(): Promise<void> {
    const allowed = new Set(untold.map(({ wall }) => `${WALL_VERBS[wall.kind]} ${wall.target}`))
    // A turn may have ended since, and taken these with it.
    for (const { wall, scope } of untold)
      if (scope === 'once') await call('draft.openWall', { conversation, wall, scope })
    revealEnd()
    const text = `Commands may now ${new Intl.ListFormat('en').format(allowed)}. Try again.`
    await call('conversation.send', { id: conversation, prompt: { text, images: [] } })
    useOpened.setState((all) => all.map((one) => (untold.includes(one) ? { ...one, isTold: true } : one)), true)
  }

  return (
    <div className={styles.walls} role="group" aria-label="Stopped by the sandbox">
      {walls.map((wall) => {
        const scope = opened.findLast((one) => wallKey(one.wall) === wallKey(wall))?.scope
        return (
          <div key={wallKey(wall)} className={styles.wall} role="group" aria-label={wall.target}>
            {scope ? <Check className={styles.allowed} /> : <ShieldAlert className={styles.blocked} />}
            <p>
              The sandbox did not let it {WALL_VERBS[wall.kind]}{' '}
              <code>
                <ExactText text={wall.target} />
              </code>
            </p>
            {wall.isFixed ? (
              <span>This cannot be allowed</span>
            ) : scope ? (
              <span role="status">{scope === 'once' ? 'Allowed once' : 'Allowed for this project'}</span>
            ) : (
              <>
                <Button size="sm" onClick={() => void allow(wall, 'once').catch(showError)}>
                  Allow once
                </Button>
                <Button size="sm" onClick={() => void allow(wall, 'project').catch(showError)}>
                  Always for this project
                </Button>
              </>
            )}
          </div>
        )
      })}
      {untold.length > 0 && (
        <div className={styles.wall}>
          {error ? <p role="alert">{error}</p> : <Spacer />}
          <Button size="sm" variant="primary" icon={RotateCw} busy={isSending} onClick={() => attempt(tryAgain)}>
            Tell the agent to try again
          </Button>
        </div>
      )}
    </div>
  )
}
