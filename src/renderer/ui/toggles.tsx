import clsx from 'clsx'
import { Check, Minus, type LucideIcon } from 'lucide-react'
import { Checkbox as RadixCheckbox, RadioGroup, Switch as RadixSwitch } from 'radix-ui'
import type { ReactNode } from 'react'
import styles from './toggles.module.css'

interface ToggleProps<Checked> {
  checked: Checked
  onChange: (checked: boolean) => void
  /** The accessible name, where there are no children to give one. */
  label?: string
  disabled?: boolean
  id?: string
  tabIndex?: number
  className?: string
  children?: ReactNode
}

export function Checkbox(props: ToggleProps<boolean | 'indeterminate'>): ReactNode {
  const { onChange, label, className, children, ...rest } = props
  return (
    <label className={clsx(styles.row, className)}>
      <RadixCheckbox.Root
        className={styles.checkbox}
        aria-label={label}
        onCheckedChange={(checked) => onChange(checked === true)}
        {...rest}
      >
        {rest.checked === 'indeterminate' ? <Minus /> : rest.checked && <Check />}
      </RadixCheckbox.Root>
      {children}
    </label>
  )
}

export function Switch({ onChange, label, className, children, ...rest }: ToggleProps<boolean>): ReactNode {
  return (
    <label className={clsx(styles.row, className)}>
      <RadixSwitch.Root className={styles.switch} aria-label={label} onCheckedChange={onChange} {...rest}>
        <RadixSwitch.Thumb className={styles.thumb} />
      </RadixSwitch.Root>
      {children}
    </label>
  )
}

interface SegmentedProps<Value extends string> {
  label: string
  value: Value
  /** An option with an icon shows only that, and keeps its label as its name. */
  options: readonly { value: Value; label: string; icon?: LucideIcon; disabled?: boolean }[]
  onChange: (value: Value) => void
  className?: string
}

export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      className={clsx(styles.segmented, props.className)}
      aria-label={props.label}
      orientation="horizontal"
      value={props.value}
      onValueChange={(value) => props.onChange(value as Value)}
    >
      {props.options.map(({ value, label, icon: Icon, disabled }) => (
        <RadioGroup.Item
          key={value}
          className={styles.segment}
          value={value}
          disabled={disabled}
          aria-label={Icon && label}
          title={Icon && label}
        >
          {Icon ? <Icon /> : label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  )
}
