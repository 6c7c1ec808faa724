import clsx from 'clsx'
import { Check, ChevronDown, type LucideIcon } from 'lucide-react'
import { Select as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import fields from './field.module.css'
import popup from './popup.module.css'

export interface SelectOption<Value extends string> {
  /** Never the empty string. */
  value: Value
  label: string
  description?: string
}

interface SelectProps<Value extends string> {
  /** The accessible name. */
  label: string
  value: Value
  options: readonly SelectOption<Value>[]
  onChange: (value: Value) => void
  variant?: 'field' | 'ghost'
  icon?: LucideIcon
  side?: 'top' | 'bottom'
  /** Takes the focus when the list closes, in place of the button. */
  onClosed?: () => void
  disabled?: boolean
  id?: string
  className?: string
}

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
  variant = 'field',
  icon: Icon,
  side,
  onClosed,
  className,
  ...rest
}: SelectProps<Value>): ReactNode {
  return (
    <Radix.Root value={value} onValueChange={(chosen) => onChange(chosen as Value)}>
      <Radix.Trigger
        aria-label={label}
        className={clsx(variant === 'field' ? fields.select : fields.ghostSelect, className)}
        // A stray letter on the closed list would change the value unseen.
        onKeyDown={(event) => /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey && event.preventDefault()}
        {...rest}
      >
        {Icon && <Icon />}
        <span className="truncate">
          <Radix.Value />
        </span>
        <ChevronDown className={fields.chevron} />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className={popup.list}
          aria-label={label}
          position="popper"
          side={side}
          onCloseAutoFocus={(event) => {
            if (!onClosed) return
            event.preventDefault()
            onClosed()
          }}
          sideOffset={4}
          collisionPadding={8}
        >
          <Radix.Viewport>
            {options.map((option) => (
              <Radix.Item key={option.value} value={option.value} className={popup.item}>
                <span className={popup.label}>
                  <Radix.ItemText>{option.label}</Radix.ItemText>
                  {option.description && <span className={popup.description}>{option.description}</span>}
                </span>
                <span className={popup.indicator}>{option.value === value && <Check />}</span>
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}
