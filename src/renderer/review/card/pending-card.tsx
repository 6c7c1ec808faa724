import { CheckCheck, ChevronDown, History } from 'lucide-react'
import { useImperativeHandle, useMemo, useRef, type ReactNode, type Ref } from 'react'
import type { ProposalSummary } from '../../../shared/review'
import { call } from '../../core'
import { Strip } from '../../diff/notes'
import { Badge, CardHeader, IconButton, Menu, MenuItem, Spacer } from '../../ui'
import { CursorAnnouncer } from '../cursor-announcer'
import { DecisionBar } from '../decision-bar'
import { FileReview } from '../file/file-review'
import { FileTools, RejectFileButton } from '../file/file-tools'
import { reviewKeyHandlers } from '../key-handlers'
import { keysFor, type KeyHandlers } from '../keys'
import { useReview, type Subject } from '../use-review'
import { CardTitle } from './card-title'
import { FileRows } from './file-rows'
import type { Files } from './use-files'

interface PendingCardProps {
  proposal: ProposalSummary
  loaded: Files
  /** The card's frame has the focus, and asks here what a key does. */
  keys: Ref<() => KeyHandlers>
  refocus: () => void
}

export function PendingCard({ proposal, loaded, keys, refocus }: PendingCardProps): ReactNode {
  const { id, conflict, rebased, status } = proposal
  const latest = useMemo<Subject>(() => {
    const { revision, files } = loaded
    return {
      revision,
      files,
      owner: { id },
      amend: (amendment) => call('review.amend', { id, revision, amendment }),
      decide: (decision, acceptRestOfTurn) => call('review.decide', { id, revision, decision, acceptRestOfTurn }),
    }
  }, [id, loaded])
  const review = useReview({ draftId: id, latest, isLoading: loaded.revision < proposal.revision, refocus })
  const { files, revision } = review.subject
  const reasonField = useRef<HTMLInputElement>(null)
  useImperativeHandle(
    keys,
    () => () =>
      reviewKeyHandlers(review, {
        acceptRest: status === 'waiting' ? () => review.decide('accept-rest') : undefined,
        reason: () => reasonField.current?.focus(),
      }),
  )

  const only = files.length === 1 ? files[0] : undefined
  const isBlocked = review.obstacle !== undefined || review.isJustRevised
  return (
    <>
      <CardHeader>
        <CardTitle proposal={proposal} files={files} />
        <Spacer />
        {Number(revision) > 1 && <Badge>Revision {revision}</Badge>}
        {conflict ? (
          <Badge tone="danger">Conflict</Badge>
        ) : (
          <Badge tone="waiting">{status === 'staged' ? 'Staged' : 'Waiting'}</Badge>
        )}
        {only && <FileTools file={only} onDisk="old" review={review} />}
      </CardHeader>
      {rebased && !conflict && !review.isRevisionHeld && (
        <Strip icon={History} tone="warning" role="status">
          The file changed while this waited. The edit was merged onto the new text.
        </Strip>
      )}
      <FileRows
        proposalId={id}
        files={files}
        cursor={review.cursor}
        tools={(file) => (
          <>
            <FileTools file={file} onDisk="old" review={review} />
            <RejectFileButton file={file} review={review} />
          </>
        )}
        body={(file) => <FileReview review={review} file={file} fill={file === only} />}
      />
      <DecisionBar review={review} reasonField={reasonField}>
        {status === 'waiting' && (
          <Menu trigger={<IconButton icon={ChevronDown} label="More choices" size="md" disabled={isBlocked} />}>
            <MenuItem icon={CheckCheck} keys={keysFor('acceptRest')} onSelect={() => review.decide('accept-rest')}>
              Accept the rest of this turn
            </MenuItem>
          </Menu>
        )}
      </DecisionBar>
      <CursorAnnouncer review={review} />
    </>
  )
}
