import { ChevronDown, ChevronRight, Files } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LineCounts } from '../../../shared/diff'
import type { ProposalSummary } from '../../../shared/review'
import { Counts } from '../../diff/line-counts'
import { counted, plural } from '../../ui'
import { describeFile, FileTitle } from '../file/file-title'
import styles from './card.module.css'

export function describeProposal({ files }: ProposalSummary): string {
  return files.length === 1 && files[0] ? describeFile(files[0]) : `Change ${plural(files.length, 'file')}`
}

export function CardTitle({ proposal, counts }: { proposal: ProposalSummary; counts?: LineCounts }): ReactNode {
  const [first, second] = proposal.files
  const keptCount = proposal.files.filter(({ isRejected }) => !isRejected).length
  return (
    <>
      {first && !second ? (
        <FileTitle file={first} />
      ) : (
        <span className={styles.setTitle}>
          <Files />
          {keptCount < proposal.files.length && `${counted(keptCount)} of `}
          {plural(proposal.files.length, 'file')}
        </span>
      )}
      {counts && <Counts counts={counts} />}
    </>
  )
}

interface FoldProps {
  isOpen: boolean
  onChange: (isOpen: boolean) => void
  children: ReactNode
}

export function Fold({ isOpen, onChange, children }: FoldProps): ReactNode {
  return (
    <button
      type="button"
      className={styles.fold}
      aria-expanded={isOpen}
      data-disclosure
      onClick={() => onChange(!isOpen)}
    >
      {isOpen ? <ChevronDown /> : <ChevronRight />}
      {children}
    </button>
  )
}
