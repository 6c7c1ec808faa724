import clsx from 'clsx'
import type { ComponentProps, ReactNode } from 'react'
import styles from './frames.module.css'

/** The bar at the top of a pane. `title` may be tabs; the children are the controls at its right end. */
export function PaneHeader({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className={styles.paneHeader}>
      {typeof title === 'string' ? <h2 className={clsx(styles.paneTitle, 'truncate')}>{title}</h2> : title}
      <div className={styles.paneControls}>{children}</div>
    </div>
  )
}

/** The frame of a card in the conversation. The conversation sets the space around it. */
export function Card({
  tone = 'neutral',
  className,
  ...rest
}: ComponentProps<'div'> & { tone?: 'neutral' | 'waiting' | 'danger' }): ReactNode {
  return <div className={clsx(styles.card, className)} data-tone={tone} {...rest} />
}

export function CardHeader({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx(styles.cardHeader, className)} {...rest} />
}

/** Pushes what follows it in a row to the far end. */
export function Spacer(): ReactNode {
  return <span className={styles.spacer} />
}
