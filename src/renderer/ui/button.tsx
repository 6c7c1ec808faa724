import clsx from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import styles from './button.module.css'
import { Kbd } from './kbd'
import { Spinner } from './spinner'
import { Tooltip } from './tooltip'

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  size?: 'sm' | 'md'
  icon?: LucideIcon
  /** Shows a spinner and ignores clicks, but keeps the focus. */
  busy?: boolean
  /** A shortcut to show after the label. It is no part of the accessible name. */
  keys?: string
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  busy = false,
  keys,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={clsx(styles.button, styles[variant], styles[size], className)}
      aria-busy={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
      {keys && <Kbd keys={keys} plain />}
    </button>
  )
}

interface IconButtonProps extends Omit<ComponentProps<'button'>, 'children'> {
  icon: LucideIcon
  /** The accessible name and the tooltip. */
  label: string
  keys?: string
  variant?: ButtonProps['variant']
  size?: ButtonProps['size']
}

export function IconButton({
  icon: Icon,
  label,
  keys,
  variant = 'ghost',
  size = 'sm',
  className,
  ...rest
}: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} keys={keys}>
      <button
        type="button"
        aria-label={label}
        className={clsx(styles.button, styles[variant], styles[size], styles.square, className)}
        {...rest}
      >
        <Icon />
      </button>
    </Tooltip>
  )
}
