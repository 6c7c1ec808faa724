import clsx from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import styles from './marks.module.css'

interface BadgeProps extends ComponentProps<'span'> {
  tone?: 'neutral' | 'accent' | 'waiting' | 'added' | 'removed' | 'danger'
  icon?: LucideIcon
}

export function Badge({ tone = 'neutral', icon: Icon, className, children, ...rest }: BadgeProps): ReactNode {
  return (
    <span className={clsx(styles.badge, styles[tone], className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </span>
  )
}
