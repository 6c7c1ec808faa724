import { CircleAlert, MessageSquare, Redo2, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { FileDiff } from '../../../shared/diff'
import type { ProposalStatus, ProposalSummary } from '../../../shared/review'
import { call } from '../../core'
import { DiffView } from '../../diff/diff-view'
import { Counts } from '../../diff/line-counts'
import { Strip } from '../../diff/notes'
import type { Place } from '../../diff/places'
import { Button, CardHeader, Spacer, useAttempt } from '../../ui'
import { DiffPlaceholder, LoadFailure } from '../file/diff-placeholder'
import { FileTitle } from '../file/file-title'
import { SettledFileTools } from '../file/file-tools'
import fileStyles from '../file/file.module.css'
import { openPage } from '../page/open-page'
import type { Answered } from '../state/answers'
import { useProposalDiff } from '../state/diffs'
import { summaryOf } from '../state/store'
import { useIsOpen } from './card-state'
import { CardTitle, Fold } from './card-title'
import { FileRows } from './file-rows'
import { StatusBadge } from './status-badge'

const isWritten = (status: ProposalStatus): boolean => status === 'applied' || status === 'partly-applied'
const sideOnDisk = (status: ProposalStatus): Place['side'] => (isWritten(status) ? 'new' : 'old')

/** A card that takes no decision: one that is settled, or decided with its draft. */
export function SettledCard({ proposal, refocus }: { proposal: ProposalSummary; refocus: () => void }): ReactNode {
  const { id, conversation, review, status, remark, files } = proposal
  // A draft's edits have been read on its page, and would all unfold at once.
  const [isOpen, setIsOpen] = useIsOpen(`${id} ${status}`, isWritten(status) && summaryOf(review)?.kind !== 'draft')
  const only = files.length === 1 ? files[0] : undefined
  const loaded = useProposalDiff(proposal, isOpen ? only?.path : undefined)
  const { busy, error, attempt } = useAttempt()

  const send = (request: () => Promise<void>) => () => {
    refocus()
    attempt(request)
  }
  const action = { size: 'sm', variant: 'ghost', busy } as const
  return (
    <>
      <CardHeader>
        <Fold isOpen={isOpen} onChange={setIsOpen}>
          <CardTitle proposal={proposal} counts={loaded.answer?.counts} />
        </Fold>
        <Spacer />
        <StatusBadge status={status} />
        {status === 'staged' && (
          <Button {...action} onClick={() => openPage({ conversation, review, path: files[0]?.path })}>
            Review
          </Button>
        )}
        {proposal.canRevert && (
          <Button {...action} icon={Undo2} onClick={send(() => call('review.revert', { id }))}>
            Revert
          </Button>
        )}
        {proposal.canReopen && (
          <Button {...action} icon={Redo2} onClick={send(() => call('review.reopen', { id: review }))}>
            Bring back
          </Button>
        )}
        {loaded.answer && <SettledFileTools diff={loaded.answer} onDisk={sideOnDisk(status)} />}
      </CardHeader>
      {error && (
        <Strip icon={CircleAlert} tone="danger" role="alert">
          {error}
        </Strip>
      )}
      {remark && (
        <Strip
          icon={status === 'failed' ? CircleAlert : MessageSquare}
          tone={status === 'failed' ? 'danger' : 'neutral'}
        >
          {remark}
        </Strip>
      )}
      {isOpen && only && <LoadedDiff loaded={loaded} />}
      {isOpen && !only && (
        <FileRows files={files}>
          {(file, isOpenAtFirst) => <SettledFile key={file.path} {...{ proposal, file, isOpenAtFirst }} />}
        </FileRows>
      )}
    </>
  )
}

function LoadedDiff({ loaded: { answer, error, retry } }: { loaded: Answered<FileDiff> }): ReactNode {
  if (error !== undefined) return <LoadFailure {...{ error, retry }} />
  return answer ? <DiffView diff={answer} /> : <DiffPlaceholder />
}

interface SettledFileProps {
  proposal: ProposalSummary
  file: ProposalSummary['files'][number]
  isOpenAtFirst: boolean
}

function SettledFile({ proposal, file, isOpenAtFirst }: SettledFileProps): ReactNode {
  const [isOpen, setIsOpen] = useIsOpen(`${proposal.id} file ${file.path}`, isOpenAtFirst && !file.isRejected)
  const status = file.isRejected ? 'rejected' : proposal.status
  const loaded = useProposalDiff(proposal, isOpen ? file.path : undefined)
  return (
    <div className={fileStyles.folding} role="group" aria-label={file.path}>
      <div className={fileStyles.header} data-mark={file.isRejected && 'rejected'}>
        <Fold isOpen={isOpen} onChange={setIsOpen}>
          <FileTitle file={file} />
          {loaded.answer && <Counts counts={loaded.answer.counts} />}
        </Fold>
        <Spacer />
        {file.isRejected && <StatusBadge status={status} />}
        {loaded.answer && <SettledFileTools diff={loaded.answer} onDisk={sideOnDisk(status)} />}
      </div>
      {isOpen && <LoadedDiff loaded={loaded} />}
    </div>
  )
}
