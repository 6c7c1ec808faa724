import { ArrowRight, FileMinus2, FilePen, FilePlus2, FileSymlink } from 'lucide-react'
import type { ReactNode } from 'react'
import type { FileDiff } from '../../../shared/diff'
import { Badge, FilePath } from '../../ui'
import styles from './file.module.css'

export type Named = Pick<FileDiff, 'path' | 'change' | 'movedFrom'>

const LOOKS = {
  modified: { icon: FilePen, verb: 'Edit', label: undefined, tone: 'neutral' },
  added: { icon: FilePlus2, verb: 'Create', label: 'New file', tone: 'added' },
  deleted: { icon: FileMinus2, verb: 'Delete', label: 'Delete', tone: 'removed' },
  moved: { icon: FileSymlink, verb: 'Move', label: 'Move', tone: 'accent' },
} as const

const lookOf = (file: Named): (typeof LOOKS)[keyof typeof LOOKS] => LOOKS[file.movedFrom ? 'moved' : file.change]

export const describeFile = (file: Named): string =>
  `${lookOf(file).verb} ${file.movedFrom ? `${file.movedFrom} to ` : ''}${file.path}`

export function FileIcon({ file }: { file: Named }): ReactNode {
  const { icon: Icon, tone } = lookOf(file)
  return <Icon className={styles.icon} data-tone={tone} />
}

export function FileTitle({ file }: { file: Named }): ReactNode {
  const { label, tone } = lookOf(file)
  return (
    <span className={styles.title}>
      <FileIcon file={file} />
      {file.movedFrom && (
        <>
          <FilePath path={file.movedFrom} />
          <ArrowRight className={styles.icon} />
        </>
      )}
      <FilePath path={file.path} />
      {label && <Badge tone={tone}>{label}</Badge>}
    </span>
  )
}
