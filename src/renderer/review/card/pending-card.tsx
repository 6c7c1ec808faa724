import { History, Maximize2 } from 'lucide-react'
import { useImperativeHandle, useMemo, useRef, useState, type ReactNode, type Ref } from 'react'
import type { ProposalSummary } from '../../../shared/review'
import { call } from '../../core'
import { Strip } from '../../diff/notes'
import { Badge, CardHeader, IconButton, Spacer } from '../../ui'
import { DecisionBar } from '../decision-bar'
import { FileReview } from '../file/file-review'
import { FileTools, RejectFileButton } from '../file/file-tools'
import { FilesReview } from '../full/files-review'
import { ReviewDialog } from '../full/review-dialog'
import { reviewKeyHandlers } from '../key-handlers'
import { keysFor, type KeyHandlers } from '../keys'
import { useReview, type Subject } from '../use-review'
import { CardTitle, describeProposal } from './card-title'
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
      offersRestOfTurn: status === 'waiting',
      amend: (amendment) => call('review.amend', { id, revision, amendment }),
      decide: (decision, acceptRestOfTurn) => call('review.decide', { id, revision, decision, acceptRestOfTurn }),
    }
  }, [id, status, loaded])
  const [isEnlarged, setIsEnlarged] = useState(false)
  const dialog = useRef<HTMLDivElement>(null)
  const dialogKeys = useRef<() => KeyHandlers>(null)
  const review = useReview({
    draftId: id,
    latest,
    isLoading: loaded.revision < proposal.revision,
    refocus: () => (dialog.current ? dialog.current.focus() : refocus()),
  })
  const { files, revision } = review.subject
  const only = files.length === 1 ? files[0] : undefined

  function enlarge(): void {
    // The dialog gives the focus back to where it was, and the card's frame outlives a decision.
    refocus()
    setIsEnlarged(true)
  }
  useImperativeHandle(keys, () => () => reviewKeyHandlers(review, { enlarge }))

  const merged = rebased && !conflict && !review.isRevisionHeld && (
    <Strip icon={History} tone="warning" role="status">
      The file changed while this waited. The edit was merged onto the new text.
    </Strip>
  )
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
        <IconButton icon={Maximize2} label="Review in the whole window" keys={keysFor('enlarge')} onClick={enlarge} />
      </CardHeader>
      {isEnlarged ? (
        <ReviewDialog
          ref={dialog}
          title={describeProposal(proposal)}
          keys={dialogKeys}
          onClose={() => setIsEnlarged(false)}
        >
          {merged}
          <FilesReview review={review} keys={dialogKeys} />
          <DecisionBar review={review} />
        </ReviewDialog>
      ) : (
        <>
          {merged}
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
          <DecisionBar review={review} />
        </>
      )}
    </>
  )
}
