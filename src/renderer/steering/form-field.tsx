import { useId, type ReactNode } from 'react'
import type { FormField } from '../../shared/form'
import { Checkbox, TextField } from '../ui'
import styles from './steering.module.css'

/** A number stays as it was typed until the form is sent. */
export type Entered = string | boolean | string[] | undefined

interface FieldProps {
  field: FormField
  value: Entered
  onChange: (value: Entered) => void
}

function Choices({ field: { type, label, description, choices = [] }, value, onChange }: FieldProps): ReactNode {
  const name = useId()
  const picked = Array.isArray(value) ? value : typeof value === 'string' ? [value] : []
  const toggled = (choice: string): string[] =>
    picked.includes(choice) ? picked.filter((other) => other !== choice) : [...picked, choice]
  return (
    <fieldset className={styles.choices}>
      <legend>
        {label} <span>{description}</span>
      </legend>
      {choices.map((choice) => (
        <label key={choice.value}>
          <input
            type={type === 'one' ? 'radio' : 'checkbox'}
            name={name}
            checked={picked.includes(choice.value)}
            onChange={() => onChange(type === 'one' ? choice.value : toggled(choice.value))}
          />
          <p>
            {choice.label} <span>{choice.description}</span>
          </p>
        </label>
      ))}
    </fieldset>
  )
}

export function Field(props: FieldProps): ReactNode {
  const { field, value, onChange } = props
  const { type, label, description } = field
  if (type === 'one' || type === 'many') return <Choices {...props} />
  if (type === 'boolean') {
    return (
      <Checkbox checked={value === true} onChange={onChange}>
        {label} <span className={styles.faint}>{description}</span>
      </Checkbox>
    )
  }
  return (
    <div className={styles.typed}>
      <span aria-hidden>{label}</span>
      <TextField
        {...{ label, type }}
        step="any"
        placeholder={description}
        value={typeof value === 'string' ? value : ''}
        onChange={({ target }) => onChange(target.value)}
      />
    </div>
  )
}
