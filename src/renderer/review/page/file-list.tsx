import { Check, CircleX, Dot, GitMerge, History, MessageSquare, Scissors, X } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { ReviewedFile, ReviewSummary } from '../../../shared/review'
import { Counts } from '../../diff/line-counts'
import { Checkbox, counted, FilePath, plural, Spacer } from '../../ui'
import { FileIcon } from '../file/file-title'
import { useDiagnostics } from '../state/diagnostics'
import styles from './page.module.css'

interface ListHeadProps {
  summary: ReviewSummary
  isOnlyNew: boolean
  setIsOnlyNew: (isOnlyNew: boolean) => void
}

export function ListHead({ summary: { tickedCount, fileCount }, isOnlyNew, setIsOnlyNew }: ListHeadProps): ReactNode {
  return (
    <div className={styles.progress}>
      <span>
        {counted(tickedCount)} of {plural(fileCount, 'file')} reviewed
      </span>
      <progress aria-label="Files reviewed" value={tickedCount} max={fileCount} />
      <Checkbox checked={isOnlyNew} onChange={setIsOnlyNew}>
        Only changes since my last look
      </Checkbox>
    </div>
  )
}

interface FileRowProps {
  summary: ReviewSummary
  file: ReviewedFile
  name: string
}

export const FileRow = memo(function FileRow({ summary, file, name }: FileRowProps): ReactNode {
  const { diagnostics } = useDiagnostics(summary, file, 'row')
  const hasErrors =
    diagnostics?.state === 'checked' && diagnostics.introduced.some(({ severity }) => severity === 'error')
  return (
    <>
      <FileIcon file={file} />
      <FilePath className={styles[file.mark]} path={name} />
      <Spacer />
      {file.comments.some(({ text }) => text !== '') && (
        <MessageSquare className={styles.quiet} aria-label="has comments" />
      )}
      {file.mark === 'partly-kept' && <Scissors className={styles.quiet} aria-label="partly kept" />}
      {hasErrors && <CircleX className={styles.bad} aria-label="has new errors" />}
      <span className={styles.rowCounts}>
        <Counts counts={file.counts} />
      </span>
      <Mark file={file} />
    </>
  )
})

function Mark({ file }: { file: ReviewedFile }): ReactNode {
  if (file.needsAnotherLook) return <History className={styles.warning} aria-label="needs another look" />
  if (file.mark === 'rejected') return <X className={styles.quiet} aria-label="rejected" />
  if (file.conflict) return <GitMerge className={styles.bad} aria-label="has a conflict" />
  if (file.isTicked) return <Check className={styles.good} aria-label="reviewed" />
  if (file.sinceLook === 'changed') return <Dot className={styles.changed} aria-label="changed since your last look" />
  return <span className={styles.unmarked} />
}
