import { FileSymlink, GitMerge, History, Info, KeySquare } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ReviewedFile } from '../../../shared/review'
import { Strip } from '../../diff/notes'
import { Button } from '../../ui'
import { inOrder, sendTick } from '../state/commands'
import type { Review } from '../use-review'
import { RejectButton } from './reject-button'

interface FileRemarksProps {
  review: Review
  file: ReviewedFile
  /** The proposed change of mode, in words. */
  modeChange: string | undefined
}

/** What concerns a file as a whole: what stands in its way, and the choices that have no lines. */
export function FileRemarks({ review, file, modeChange }: FileRemarksProps): ReactNode {
  const { conflict, needsAnotherLook, keepsMove, keepsMode, movedFrom, path } = file
  const reject = (kind: 'move' | 'mode', isKept: boolean): ReactNode => (
    <RejectButton isRejected={!isKept} onChange={({ keep }) => review.choose(file, { kind, keep })}>
      {kind === 'move' ? 'Reject move' : 'Reject mode'}
    </RejectButton>
  )
  function confirmLook(): void {
    review.refocus()
    void inOrder(review.id, () => sendTick(review.id, file, true))
  }
  const looked = (
    <Button size="sm" onClick={confirmLook}>
      I have looked
    </Button>
  )
  return (
    <>
      {conflict && (
        <Strip icon={GitMerge} tone="danger" role="alert">
          {conflict}
        </Strip>
      )}
      {needsAnotherLook && (
        <Strip icon={History} tone="warning" role="alert" action={looked}>
          {needsAnotherLook}
        </Strip>
      )}
      {file.mark === 'unchanged' && (
        <Strip icon={Info}>Nothing is proposed for this file any more. Your comments still go to the agent.</Strip>
      )}
      {keepsMove !== undefined && (
        <Strip icon={FileSymlink} action={reject('move', keepsMove)}>
          {keepsMove ? `Moves from ${movedFrom} to ${path}.` : `Stays at ${movedFrom}.`}
        </Strip>
      )}
      {keepsMode !== undefined && (
        <Strip icon={KeySquare} tone={keepsMode ? 'warning' : 'neutral'} action={reject('mode', keepsMode)}>
          {keepsMode ? (modeChange ?? 'The mode changes.') : 'The mode stays as it is.'}
        </Strip>
      )}
    </>
  )
}
