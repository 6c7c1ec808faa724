import { useId, useState, type FormEvent, type ReactNode } from 'react'
import type { TrialResult } from '../../shared/provider'
import { BUILT_IN_PROVIDER as name } from '../../shared/provider-settings'
import { useAppState } from '../app/app-state'
import { call } from '../core'
import { Button, Callout, Dialog, showToast, useAttempt } from '../ui'
import { KeyField } from './key-field'
import styles from './providers.module.css'
import { TrialReport } from './trial-report'

/** The built-in provider has nothing to set but its key. */
export function AnthropicForm({ onClose }: { onClose: () => void }): ReactNode {
  const status = useAppState().key
  const [typed, setTyped] = useState('')
  const [trial, setTrial] = useState<{ key?: string; result: TrialResult }>()
  const [testing, saving] = [useAttempt(), useAttempt()]
  const form = useId()
  const key = typed.trim() || undefined
  const error = testing.error ?? saving.error

  function save(event: FormEvent): void {
    event.preventDefault()
    if (!key) return
    saving.attempt(async () => {
      await call('app.saveKey', { key })
      showToast('The key is saved.')
      onClose()
    })
  }

  function test(): void {
    setTrial(undefined)
    testing.attempt(async () => setTrial({ key, result: await call('provider.test', { name, key }) }))
  }

  const footer = (
    <>
      <Button busy={testing.busy} disabled={!key && !status.source} onClick={test}>
        Test
      </Button>
      <Button variant="primary" type="submit" form={form} busy={saving.busy} disabled={!key}>
        Save key
      </Button>
    </>
  )
  return (
    <Dialog title="Anthropic" footer={footer} onClose={onClose}>
      <form id={form} className={styles.form} onSubmit={save}>
        <KeyField
          value={typed}
          status={status}
          variable="the environment"
          isOptional={false}
          autoFocus
          onChange={(changed) => {
            setTyped(changed)
            for (const { clearError } of [testing, saving]) clearError()
          }}
          onRemove={() => saving.attempt(() => call('app.removeKey', {}))}
        />
        {error && <Callout tone="error">{error}</Callout>}
        {trial && trial.key === key && <TrialReport provider={{ name }} result={trial.result} />}
      </form>
    </Dialog>
  )
}
