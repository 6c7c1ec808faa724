import { useState, type ReactNode } from 'react'
import { Button, plural } from '../../ui'
import styles from './card.module.css'

const FILES_OPEN_AT_FIRST = 3
const ROWS_AT_A_TIME = 20

interface FileRowsProps<File> {
  files: File[]
  /** The rows up to this one are drawn in any case. */
  neededIndex?: number
  children: (file: File, isOpenAtFirst: boolean) => ReactNode
}

/** The files of a card that has several. */
export function FileRows<File>({ files, neededIndex = 0, children }: FileRowsProps<File>): ReactNode {
  const [asked, setAsked] = useState(ROWS_AT_A_TIME)
  const count = Math.max(asked, neededIndex + 1)
  return (
    <>
      {files.slice(0, count).map((file, index) => children(file, index < FILES_OPEN_AT_FIRST))}
      {files.length > count && (
        <div className={styles.more}>
          <Button size="sm" variant="ghost" onClick={() => setAsked(count + ROWS_AT_A_TIME)}>
            {plural(files.length - count, 'more file')}
          </Button>
        </div>
      )}
    </>
  )
}
