import { KeyRound } from 'lucide-react'
import { useState, type FormEvent, type ReactNode } from 'react'
import { useAppState } from '../app/app-state'
import { call } from '../core'
import { Button, Callout, showToast, TextField, useAttempt } from '../ui'
import styles from './forms.module.css'

const PLACES = { 'secret-store': "the system's secret store", file: 'a file that only you can read' }

export function KeyForm({ autoFocus, onSaved }: { autoFocus?: boolean; onSaved?: () => void }): ReactNode {
  const { source, savesTo, warning } = useAppState().key
  const [key, setKey] = useState('')
  const { busy, error, attempt, clearError } = useAttempt()

  function save(event: FormEvent): void {
    event.preventDefault()
    attempt(async () => {
      await call('app.saveKey', { key })
      setKey('')
      showToast('The key is saved.')
      onSaved?.()
    })
  }

  const remove = (
    <Button size="sm" onClick={() => attempt(() => call('app.removeKey', {}))}>
      Remove the key
    </Button>
  )
  return (
    <div className={styles.stack}>
      {source === 'environment' && (
        <Callout>
          The key from the environment is in use. One entered here replaces it, though ANTHROPIC_API_KEY comes first
          again when Stet next starts.
        </Callout>
      )}
      {source && source !== 'environment' && <Callout action={remove}>A key is saved in {PLACES[source]}.</Callout>}
      <form className={styles.row} onSubmit={save}>
        <TextField
          className={styles.field}
          type="password"
          label="API key"
          placeholder="sk-ant-…"
          icon={KeyRound}
          mono
          autoFocus={autoFocus}
          value={key}
          hint={`Stet keeps it in ${PLACES[savesTo]}.`}
          error={error}
          onChange={(event) => {
            setKey(event.target.value)
            clearError()
          }}
        />
        <Button type="submit" busy={busy} disabled={!key.trim()}>
          Save key
        </Button>
      </form>
      {warning && <Callout tone="warning">{warning}</Callout>}
    </div>
  )
}
