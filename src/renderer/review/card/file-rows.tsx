import { useEffect, useEffectEvent, type ReactNode } from 'react'
import type { ProposedFile } from '../../../shared/review'
import { Counts } from '../../diff/line-counts'
import { Badge, Spacer } from '../../ui'
import type { Cursor } from '../cursor'
import { FileTitle } from '../file/file-title'
import { useIsOpen } from './card-state'
import { Fold } from './card-title'
import styles from './card.module.css'

const FILES_OPEN_AT_FIRST = 3

interface FileRowsProps {
  proposalId: string
  files: ProposedFile[]
  cursor?: Cursor
  tools: (file: ProposedFile) => ReactNode
  body: (file: ProposedFile) => ReactNode
}

/** The files of a change set, each under a header that folds it. A single file needs none. */
export function FileRows(props: FileRowsProps): ReactNode {
  const [first, second] = props.files
  if (first && !second) return props.body(first)
  return props.files.map((file, index) => <FileRow key={file.path} {...props} file={file} index={index} />)
}

function FileRow(props: FileRowsProps & { file: ProposedFile; index: number }): ReactNode {
  const { proposalId, file, index, cursor, tools, body } = props
  const [isOpen, setIsOpen] = useIsOpen(`${proposalId} ${file.path}`, index < FILES_OPEN_AT_FIRST)
  const open = useEffectEvent(() => setIsOpen(true))
  useEffect(() => {
    if (cursor?.path === file.path) open()
  }, [cursor, file.path])
  return (
    <div className={styles.fileRow} role="group" aria-label={file.path}>
      <div className={styles.fileHeader} data-current={cursor?.path === file.path || undefined}>
        <Fold isOpen={isOpen} onChange={setIsOpen}>
          <FileTitle file={file} />
          <Counts counts={file.counts} />
        </Fold>
        <Spacer />
        {file.conflict && <Badge tone="danger">Conflict</Badge>}
        {tools(file)}
      </div>
      {isOpen && body(file)}
    </div>
  )
}
