import type { ReactNode } from 'react'
import type { Author, RestoreRequest } from '../../../shared/timeline'
import { Button, Callout, plural, useCommand, useCoreEvent } from '../../ui'
import styles from './plan.module.css'
import type { Plan } from './use-plan'

const OWN_HANDS: Author[] = ['user', 'terminal', 'outside']

/** All that a person should know before confirming, the gravest first. Without a kind, no file is to change. */
export function PlanNotes({ plan, kind }: { plan: Plan; kind: RestoreRequest['kind'] | undefined }): ReactNode {
  const conversations = useCommand('conversation.list', {})
  useCoreEvent('conversation.changed', conversations.reload)
  const isAgentWorking = conversations.data?.some(({ activity }) => activity.kind !== 'idle')
  const conflicts = kind ? plan.chosen.filter((file) => file.kind === 'conflict') : []
  const own = plan.chosen.filter((file) => file.kind === 'change' && file.authors.some((by) => OWN_HANDS.includes(by)))

  const leaveOut = plan.chosen.length > conflicts.length && (
    <Button size="sm" onClick={() => plan.choose(conflicts, false)}>
      Leave {conflicts.length === 1 ? 'it' : 'them'} out
    </Button>
  )
  const refresh = (
    <Button size="sm" onClick={plan.refresh}>
      Refresh
    </Button>
  )

  return (
    <div className={styles.notes} aria-live="polite">
      {plan.refusal && <Callout tone="error">{plan.refusal}</Callout>}
      {kind && plan.isOutdated && (
        <Callout tone="warning" action={refresh}>
          Files have changed since this preview was made.
        </Callout>
      )}
      {conflicts.length > 0 && (
        <Callout tone="error" action={leaveOut}>
          Later work is in the way in {plural(conflicts.length, 'file')}, so nothing can be undone there.
        </Callout>
      )}
      {kind &&
        plan.preview?.warnings.map((warning) => (
          <Callout key={warning} tone="warning">
            {warning}
          </Callout>
        ))}
      {kind === 'rewind' && own.length > 0 && (
        <Callout>
          In {plural(own.length, 'file')}, this takes back changes that the agent did not make. Untick a file to keep it
          as it is.
        </Callout>
      )}
      {isAgentWorking && <Callout>The agent is working, and will be stopped first.</Callout>}
    </div>
  )
}
