import { Check, CircleAlert, GitMerge, MessageSquare, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ProposalSummary } from '../../../shared/review'
import { call } from '../../core'
import { DiffView } from '../../diff/diff-view'
import { Strip } from '../../diff/notes'
import { useEntrySummary } from '../../timeline/use-entry-summary'
import { Badge, Button, CardHeader, LoadingState, Spacer, useAttempt } from '../../ui'
import { FileTools } from '../file/file-tools'
import { CardTitle, Fold } from './card-title'
import { FileRows } from './file-rows'
import type { useFiles } from './use-files'

const BADGES: Record<ProposalSummary['status'], ReactNode> = {
  waiting: <Badge tone="waiting">Waiting</Badge>,
  staged: <Badge tone="accent">Staged</Badge>,
  applied: (
    <Badge tone="added" icon={Check}>
      Applied
    </Badge>
  ),
  rejected: <Badge>Rejected</Badge>,
  reverted: <Badge icon={Undo2}>Reverted</Badge>,
  failed: <Badge tone="danger">Not written</Badge>,
}

interface SettledCardProps {
  proposal: ProposalSummary
  loading: ReturnType<typeof useFiles>
  isOpen: boolean
  setIsOpen: (isOpen: boolean) => void
  refocus: () => void
}

/** A card that takes no decision: one that is settled, folded or still loading. */
export function SettledCard({ proposal, loading, isOpen, setIsOpen, refocus }: SettledCardProps): ReactNode {
  const { id, remark, conflict } = proposal
  // The timeline can undo an edit as well as its card can.
  const { entry } = useEntrySummary(proposal.status === 'applied' ? proposal.entry : undefined)
  const status = entry?.undoneBy ? 'reverted' : proposal.status
  const revert = useAttempt()
  const files = loading.files?.files
  const onDisk = status === 'applied' ? 'new' : 'old'

  function onRevert(): void {
    refocus()
    revert.attempt(() => call('review.revert', { id }))
  }

  const retry = (
    <Button size="sm" onClick={loading.retry}>
      Try again
    </Button>
  )
  return (
    <>
      <CardHeader>
        <Fold isOpen={isOpen} onChange={setIsOpen}>
          <CardTitle proposal={proposal} files={files} />
        </Fold>
        <Spacer />
        {BADGES[status]}
        {status === 'applied' && proposal.entry !== undefined && (
          <Button size="sm" variant="ghost" icon={Undo2} busy={revert.busy} onClick={onRevert}>
            Revert
          </Button>
        )}
        {isOpen && files?.length === 1 && files[0] && <FileTools file={files[0]} onDisk={onDisk} />}
      </CardHeader>
      {revert.error && (
        <Strip icon={CircleAlert} tone="danger" role="alert">
          {revert.error}
        </Strip>
      )}
      {conflict && status === 'staged' && (
        <Strip icon={GitMerge} tone="danger">
          {conflict}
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
      {isOpen && loading.error !== undefined && (
        <Strip icon={CircleAlert} action={retry}>
          {loading.error}
        </Strip>
      )}
      {isOpen && !files && loading.error === undefined && <LoadingState />}
      {isOpen && files && (
        <FileRows
          proposalId={id}
          files={files}
          tools={(file) => <FileTools file={file} onDisk={onDisk} />}
          body={(file) => <DiffView diff={file} />}
        />
      )}
    </>
  )
}
