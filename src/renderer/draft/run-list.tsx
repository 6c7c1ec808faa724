import { ChevronDown, ChevronRight, CircleAlert, Play } from 'lucide-react'
import { useState, type ReactNode, type Ref } from 'react'
import type { DraftRun } from '../../shared/draft'
import { call } from '../core'
import { Strip } from '../diff/notes'
import { Button, isComposing, plural, showError, Spacer, Spinner, TextField } from '../ui'
import styles from './draft.module.css'
import { RunRow } from './run-row'
import { NotTested } from './run-stamp'
import { sortRuns } from './runs'
import type { LoadedStatus } from './use-draft-status'

interface RunListProps {
  draft: string
  loaded: LoadedStatus
  checkField: Ref<HTMLInputElement>
  /** Runs it once the choices that are on their way have arrived. */
  onCheck: (command: string) => void
  /** Takes the focus back from the field. */
  onLeave: () => void
}

export function RunList({ draft, loaded, checkField, onCheck, onLeave }: RunListProps): ReactNode {
  const { status, error, isCompared, retry } = loaded
  const [showsOthers, setShowsOthers] = useState(false)
  const [typed, setTyped] = useState('')
  const { latest, others } = sortRuns(status?.runs ?? [])
  const command = typed.trim() || latest[0]?.command

  const row = (run: DraftRun, key: string | number): ReactNode => (
    <RunRow
      key={key}
      {...{ draft, run, isCompared }}
      onCheck={() => onCheck(run.command)}
      onStop={() => void call('draft.stopChecks', { id: draft }).catch(showError)}
    />
  )
  function checkTyped(): void {
    if (!command) return
    onCheck(command)
    setTyped('')
    onLeave()
  }

  if (error !== undefined) {
    const again = (
      <Button size="sm" onClick={retry}>
        Try again
      </Button>
    )
    return (
      <Strip icon={CircleAlert} tone="danger" role="alert" action={again}>
        The runs could not be loaded. {error}
      </Strip>
    )
  }
  return (
    <>
      <ul className={styles.runs} aria-label="Test runs" aria-live="polite">
        {latest.map((run) => row(run, run.command))}
      </ul>
      <div className={styles.runsFoot}>
        {latest.length === 0 && <span className={styles.notTested}>{status ? <NotTested /> : <Spinner />}</span>}
        {others.length > 0 && (
          <Button
            size="sm"
            variant="ghost"
            icon={showsOthers ? ChevronDown : ChevronRight}
            aria-expanded={showsOthers}
            onClick={() => setShowsOthers(!showsOthers)}
          >
            {plural(others.length, 'other run')}
          </Button>
        )}
        <Spacer />
        <TextField
          ref={checkField}
          mono
          className={styles.checkField}
          label="Command to check"
          placeholder={latest.length > 0 ? 'Check with another command' : 'Check with a command, like npm test'}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={(event) => {
            if (isComposing(event)) return
            if (event.key === 'Enter') checkTyped()
            else if (event.key === 'Escape') onLeave()
            else return
            event.preventDefault()
          }}
        />
        <Button
          className={styles.check}
          size="sm"
          variant="ghost"
          icon={Play}
          title="Runs it on what you have kept, in a copy of its own"
          disabled={!typed.trim()}
          onClick={checkTyped}
        >
          Run
        </Button>
      </div>
      {showsOthers && (
        <ul className={styles.runs} aria-label="Other runs">
          {others.map((run) => row(run, run.id))}
        </ul>
      )}
    </>
  )
}
