import type { ReactNode } from 'react'
import type { FormField, FormQuestion, FormValues } from '../../shared/form'
import type { Answer } from '../../shared/question'
import { createProjectStore } from '../shown-project'
import { Button } from '../ui'
import { Field, type Entered } from './form-field'
import styles from './steering.module.css'

/** Forms being filled in, by question. They live here because a row unmounts when it is scrolled away. */
const useForms = createProjectStore<Record<string, Record<string, Entered>>>(() => ({}))

function valuesOf(fields: FormField[], entered: Record<string, Entered> = {}): FormValues {
  const values: FormValues = {}
  for (const { key, type } of fields) {
    const value = entered[key] ?? (type === 'boolean' ? false : '')
    if (typeof value === 'boolean' || value.length > 0) values[key] = type === 'number' ? Number(value) : value
  }
  return values
}

export function QuestionForm({
  id,
  form,
  onAnswer,
}: {
  id: string
  form: FormQuestion
  onAnswer: (answer: Answer) => void
}): ReactNode {
  const { message, fields } = form
  const entered = useForms((forms) => forms[id])
  const values = valuesOf(fields, entered)
  const isComplete =
    fields.every(({ key, isRequired }) => !isRequired || key in values) &&
    (fields.length === 0 || Object.keys(values).length > 0)
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault()
        onAnswer({ kind: 'fill', values })
      }}
    >
      {message && <p className={styles.message}>{message}</p>}
      {fields.map((field) => (
        <Field
          key={field.key}
          field={field}
          value={entered?.[field.key]}
          onChange={(value) => useForms.setState({ [id]: { ...entered, [field.key]: value } })}
        />
      ))}
      <div className={styles.answers}>
        <Button onClick={() => onAnswer({ kind: 'decline' })}>Skip</Button>
        <Button type="submit" variant="primary" disabled={!isComplete}>
          Answer
        </Button>
      </div>
    </form>
  )
}
