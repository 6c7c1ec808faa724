import type { ReactNode } from 'react'
import type { FormField, FormValues, GuestQuestion } from '../../shared/guest'
import type { Answer } from '../../shared/question'
import { ExactText } from '../commands/exact-text'
import { createProjectStore } from '../shown-project'
import { Button } from '../ui'
import { Field, type Entered } from './form-field'
import styles from './guests.module.css'

type Of<Kind> = Extract<GuestQuestion, { kind: Kind }>
type OnAnswer = (answer: Answer) => void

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

export function GuestForm({
  id,
  form,
  onAnswer,
}: {
  id: string
  form: Of<'guest-form'>
  onAnswer: OnAnswer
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
      <p className={styles.message}>{message}</p>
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

/** The answers are the guest's own, with those that refuse first. */
export function GuestCall({ call, onAnswer }: { call: Of<'guest-call'>; onAnswer: OnAnswer }): ReactNode {
  const { title, detail, answers } = call
  const [refusing, allowing] = [answers.filter(({ allows }) => !allows), answers.filter(({ allows }) => allows)]
  return (
    <>
      <p className={styles.message}>
        <ExactText text={title} />
      </p>
      {detail && (
        <pre className={styles.detail} role="group" aria-label="Details" tabIndex={0}>
          <ExactText text={detail} />
        </pre>
      )}
      <div className={styles.answers}>
        {refusing.length === 0 && <Button onClick={() => onAnswer({ kind: 'decline' })}>Decline</Button>}
        {[...refusing, ...allowing].map(({ id, label }) => (
          <Button key={id} title={label} onClick={() => onAnswer({ kind: 'choose', id })}>
            <span className="truncate">{label}</span>
          </Button>
        ))}
      </div>
    </>
  )
}
