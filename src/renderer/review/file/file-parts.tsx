import type { ComponentProps, ReactNode } from 'react'
import styles from './file.module.css'

interface FileBoxProps extends ComponentProps<'div'> {
  path: string
  header: ReactNode
  isCurrent: boolean
  mark?: string
}

/** One of several files, under its header. */
export function FileBox({ path, header, isCurrent, mark, children, ...rest }: FileBoxProps): ReactNode {
  return (
    <div className={styles.folding} role="group" aria-label={path} data-file {...rest}>
      <div className={styles.header} data-current={isCurrent || undefined} data-mark={mark}>
        {header}
      </div>
      {children}
    </div>
  )
}

/** A hunk's controls, under its last changed line. */
export function HunkBar({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.hunkBar} role="group" aria-label={name}>
      {children}
    </div>
  )
}
