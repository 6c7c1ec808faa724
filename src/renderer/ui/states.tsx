import clsx from 'clsx'
import { CircleAlert, Info, TriangleAlert, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button'
import { Spinner } from './spinner'
import styles from './states.module.css'

interface EmptyStateProps {
  icon?: LucideIcon
  title: string
  /** A sentence on what will appear here, or on what to do. */
  children?: ReactNode
  action?: ReactNode
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.state}>
      {Icon && <Icon className={styles.icon} />}
      <p className={styles.title}>{title}</p>
      {children && <p className={styles.text}>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  )
}

interface ErrorStateProps {
  title?: string
  message: string
  onRetry?: () => void
}

export function ErrorState({ title = 'This could not be loaded', message, onRetry }: ErrorStateProps): ReactNode {
  return (
    <div className={styles.fill} role="alert">
      <EmptyState icon={CircleAlert} title={title} action={onRetry && <Button onClick={onRetry}>Try again</Button>}>
        {message}
      </EmptyState>
    </div>
  )
}

/** Stays invisible for a moment, so that a quick load does not flash. */
export function LoadingState({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div className={styles.loading} role="status">
      <Spinner />
      {label}
    </div>
  )
}

interface CalloutProps {
  tone?: 'info' | 'warning' | 'error'
  action?: ReactNode
  className?: string
  children: ReactNode
}

const CALLOUT_ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert }

/** A message in the flow of a pane, a card or a dialog. */
export function Callout({ tone = 'info', action, className, children }: CalloutProps): ReactNode {
  const Icon = CALLOUT_ICONS[tone]
  return (
    <div className={clsx(styles.callout, styles[tone], className)} role={tone === 'error' ? 'alert' : undefined}>
      <Icon />
      <div className={styles.calloutText}>{children}</div>
      {action}
    </div>
  )
}
