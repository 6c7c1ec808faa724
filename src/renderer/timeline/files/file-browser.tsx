import type { ReactNode } from 'react'
import { FilePath } from '../../ui'
import styles from './file-browser.module.css'

/** A list of files beside the one that is being looked at. */
export function FileBrowser({ list, children }: { list: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className={styles.browser}>
      <div className={styles.list}>{list}</div>
      {children}
    </div>
  )
}

interface FileDetailProps {
  path: string
  /** Follows the path in the header. */
  heading: ReactNode
  children: ReactNode
}

export function FileDetail({ path, heading, children }: FileDetailProps): ReactNode {
  return (
    <div className={styles.detail}>
      <div className={styles.header}>
        <FilePath path={path} />
        {heading}
      </div>
      <div className={styles.content} role="region" aria-label={`Diff of ${path}`}>
        {children}
      </div>
    </div>
  )
}
