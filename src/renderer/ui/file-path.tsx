import clsx from 'clsx'
import type { ReactNode } from 'react'
import styles from './marks.module.css'

/** A path whose folder is dimmed and gives way first, so that the file's name stays readable. */
export function FilePath({ path, className }: { path: string; className?: string }): ReactNode {
  const nameStart = path.slice(0, -1).lastIndexOf('/') + 1
  return (
    <span className={clsx(styles.path, className)} title={path}>
      {nameStart > 0 && <span className={styles.folder}>{path.slice(0, nameStart)}</span>}
      <span className={styles.name}>{path.slice(nameStart)}</span>
    </span>
  )
}
