import { KeyRound } from 'lucide-react'
import type { ReactNode } from 'react'
import type { KeyStatus } from '../../shared/app'
import { Button, Callout, TextField } from '../ui'

const PLACES = {
  'secret-store': "a file that the system's secret store encrypts",
  file: 'a file that only you can read',
}

interface Props {
  value: string
  status: KeyStatus
  /** Where a key from the environment comes from. */
  variable: string | undefined
  isOptional: boolean
  autoFocus: boolean
  onChange: (key: string) => void
  onRemove: () => void
}

export function KeyField({ value, status, variable, isOptional, autoFocus, onChange, onRemove }: Props): ReactNode {
  const { source, path, savesTo, warning } = status
  const remove = (
    <Button size="sm" onClick={onRemove}>
      Remove the key
    </Button>
  )
  const kept = `Stet keeps it in ${PLACES[savesTo]}.`
  const fromEnvironment = value
    ? `${kept} The key in ${variable} comes first again when Stet next starts.`
    : `Left empty, the key in ${variable} is used.`
  return (
    <>
      <TextField
        type="password"
        label="API key"
        showLabel
        placeholder={source ? 'Unchanged' : isOptional ? 'Only if the server asks for one' : 'Paste it here'}
        icon={KeyRound}
        mono
        autoFocus={autoFocus}
        value={value}
        hint={source === 'environment' ? fromEnvironment : kept}
        onChange={({ target }) => onChange(target.value)}
      />
      {source && source !== 'environment' && (
        <Callout action={remove}>
          A key is saved, {source === 'file' ? 'unencrypted' : 'encrypted'}, in <code>{path}</code>
        </Callout>
      )}
      {warning && <Callout tone="warning">{warning}</Callout>}
    </>
  )
}
