import type { ReactNode } from 'react'
import type { Author, RestoreRequest } from '../../../shared/timeline'
import { Button, Callout, plural, useCommand, useCoreEvent } from '../../ui'
import { heldFor, isChosen, isGone, type PlannedFile } from './plan'
import styles from './plan.module.css'
import type { Plan } from './use-plan'

const OWN_HANDS: Author[] = ['user', 'terminal', 'outside']

const named = ([first, ...others]: PlannedFile[]): string =>
  first && others.length === 0 ? first.path : plural(others.length + 1, 'file')

interface PlanNotesProps {
  plan: Plan
  /** Undefined when no file is to change. */
  request: RestoreRequest | undefined
}

/** All that a person should know before confirming, the gravest first. */
export function PlanNotes({ plan, request }: PlanNotesProps): ReactNode {
  const conversations = useCommand('conversation.list', {})
  useCoreEvent('conversation.changed', conversations.reload)
  const isAgentWorking = conversations.data?.some(({ activity }) => activity.kind !== 'idle')
  return (
    <div className={styles.notes} aria-live="polite">
      {plan.refusal && <Callout tone="error">{plan.refusal}</Callout>}
      {request && <FileNotes plan={plan} request={request} />}
      {request && isAgentWorking && <Callout>The agent is working, and will be stopped first.</Callout>}
    </div>
  )
}

function FileNotes({ plan, request }: { plan: Plan; request: RestoreRequest }): ReactNode {
  const changes = plan.chosen.filter((file) => file.kind === 'change')
  const conflicts = plan.chosen.filter((file) => file.kind === 'conflict')
  const unclear = changes.filter((file) => file.ambiguous)
  const isWholeRewind = request.kind === 'rewind' && !request.paths
  const own = isWholeRewind ? changes.filter((file) => file.authors.some((by) => OWN_HANDS.includes(by))) : []
  const gone = plan.files.filter(isGone)
  const discarded = heldFor(plan.chosen, 'unstored')
  const unstored = heldFor(plan.files, 'unstored').filter((file) => !isChosen(file, plan.choices))
  const inferred = heldFor(plan.files, 'inferred').filter((file) => !isChosen(file, plan.choices))

  const takeBack = (files: PlannedFile[]): ReactNode => (
    <Button size="sm" onClick={() => plan.choose(files, true)}>
      Take {files.length === 1 ? 'it' : 'them'} back too
    </Button>
  )
  const leaveOut = (files: PlannedFile[]): ReactNode =>
    files.length < plan.chosen.length && (
      <Button size="sm" onClick={() => plan.choose(files, false)}>
        Leave {files.length === 1 ? 'it' : 'them'} out
      </Button>
    )
  const refresh = (
    <Button size="sm" onClick={plan.refresh}>
      Refresh
    </Button>
  )

  return (
    <>
      {plan.isOutdated && (
        <Callout tone="warning" action={refresh}>
          Files have changed since this preview was made.
        </Callout>
      )}
      {conflicts.length > 0 && (
        <Callout tone="error" action={leaveOut(conflicts)}>
          Undoing this in {named(conflicts)} would lose later work.
        </Callout>
      )}
      {discarded.length > 0 && (
        <Callout tone="error" action={leaveOut(discarded)}>
          History has no copy of what is now in {named(discarded)}. It would be lost for good.
        </Callout>
      )}
      {gone.length > 0 && <Callout tone="warning">History has no copy of {named(gone)} to bring back.</Callout>}
      {unstored.length > 1 && (
        <Callout action={takeBack(unstored)}>
          History has no copy of what is now in {named(unstored)}, so they are left alone.
        </Callout>
      )}
      {inferred.length > 0 && (
        <Callout tone="warning" action={takeBack(inferred)}>
          {named(inferred)} changed while a command ran on your project. Stet cannot tell the command’s work from yours,
          so it leaves {inferred.length === 1 ? 'it' : 'them'} alone.
        </Callout>
      )}
      {plan.preview?.warnings.map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
      {unclear.length > 0 && (
        <Callout action={leaveOut(unclear)}>
          Several commands were running, so it is not certain which of them changed {named(unclear)}.
        </Callout>
      )}
      {own.length > 0 && (
        <Callout action={leaveOut(own)}>In {named(own)}, this takes back changes that the agent did not make.</Callout>
      )}
    </>
  )
}
