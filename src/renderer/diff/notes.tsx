import clsx from 'clsx'
import { EyeOff, KeyRound, Pilcrow, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { DiffNote } from '../../shared/diff'
import styles from './diff-view.module.css'

interface StripProps {
  icon: LucideIcon
  tone?: 'neutral' | 'warning' | 'danger' | 'good'
  action?: ReactNode
  role?: 'alert' | 'status'
  children: ReactNode
}

/** One line of remark, as wide as the diff that it is about. */
export function Strip({ icon: Icon, tone = 'neutral', action, role, children }: StripProps): ReactNode {
  return (
    <div className={clsx(styles.strip, styles[tone])} role={role}>
      <Icon />
      <div className={styles.stripText}>{children}</div>
      {action}
    </div>
  )
}

const ICONS: Partial<Record<DiffNote['kind'], LucideIcon>> = { secret: KeyRound, 'hidden-characters': EyeOff }

export function Note({ note, action }: { note: DiffNote; action?: ReactNode }): ReactNode {
  const isHarmless = note.kind === 'whitespace-only' || note.kind === 'final-newline'
  return (
    <Strip icon={ICONS[note.kind] ?? Pilcrow} tone={isHarmless ? 'neutral' : 'warning'} action={action}>
      {note.message}
    </Strip>
  )
}
