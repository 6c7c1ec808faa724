import clsx from 'clsx'
import type { LucideIcon } from 'lucide-react'
import { useId, type ComponentProps, type ReactNode } from 'react'
import styles from './field.module.css'

interface FieldProps {
  /** The accessible name. It is drawn above the field only with `showLabel`. */
  label: string
  showLabel?: boolean
  hint?: ReactNode
  error?: string
  mono?: boolean
  /** Goes on the wrapper. */
  className?: string
}

interface ControlProps {
  id: string
  'aria-invalid': boolean
  'aria-describedby': string | undefined
}

function Field({
  label,
  showLabel,
  hint,
  error,
  mono,
  className,
  control,
}: FieldProps & { control: (props: ControlProps) => ReactNode }): ReactNode {
  const id = useId()
  const note = error ?? hint
  return (
    <div className={clsx(styles.field, mono && styles.mono, className)}>
      <label htmlFor={id} className={showLabel ? styles.label : 'visually-hidden'}>
        {label}
      </label>
      {control({ id, 'aria-invalid': Boolean(error), 'aria-describedby': note ? `${id}-note` : undefined })}
      {note && (
        <p id={`${id}-note`} className={error ? styles.error : styles.hint} role={error ? 'alert' : undefined}>
          {note}
        </p>
      )}
    </div>
  )
}

type TextFieldProps = FieldProps & Omit<ComponentProps<'input'>, 'id'> & { icon?: LucideIcon }

export function TextField(props: TextFieldProps): ReactNode {
  const { label, showLabel, hint, error, mono, className, icon: Icon, ...rest } = props
  return (
    <Field
      {...{ label, showLabel, hint, error, mono, className }}
      control={(control) => (
        <div className={styles.inputBox}>
          {Icon && <Icon />}
          <input className={styles.input} spellCheck={false} autoComplete="off" {...control} {...rest} />
        </div>
      )}
    />
  )
}

/** Grows with its text. */
export function TextArea(props: FieldProps & Omit<ComponentProps<'textarea'>, 'id'>): ReactNode {
  const { label, showLabel, hint, error, mono, className, ...rest } = props
  return (
    <Field
      {...{ label, showLabel, hint, error, mono, className }}
      control={(control) => <textarea className={styles.textarea} spellCheck={!mono} {...control} {...rest} />}
    />
  )
}
