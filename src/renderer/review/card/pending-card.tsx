import { Maximize2 } from 'lucide-react'
import { useImperativeHandle, type ReactNode, type Ref } from 'react'
import type { ProposalSummary } from '../../../shared/review'
import { Badge, CardHeader, IconButton, Spacer } from '../../ui'
import { DecisionBar } from '../decision-bar'
import { ErrorsElsewhere } from '../errors-elsewhere'
import { FileReview } from '../file/file-review'
import { FileTools } from '../file/file-tools'
import { FoldingFile } from '../file/folding-file'
import { reviewKeyHandlers } from '../key-handlers'
import { keysFor, type KeyHandlers } from '../keys'
import { openPage } from '../page/open-page'
import { RebasedNote } from '../rebased-note'
import type { OpenReview } from '../state/store'
import { useReview } from '../use-review'
import { CardTitle } from './card-title'
import { FileRows } from './file-rows'

interface PendingCardProps {
  proposal: ProposalSummary
  opened: OpenReview
  /** The card's frame has the focus, and asks here what a key does. */
  keys: Ref<() => KeyHandlers>
  refocus: () => void
}

export function PendingCard({ proposal, opened, keys, refocus }: PendingCardProps): ReactNode {
  const review = useReview(opened, refocus)
  const { summary, files, cursor } = review
  const only = files.length === 1 ? files[0] : undefined

  const enlarge = (): void => openPage({ conversation: proposal.conversation, review: review.id })
  useImperativeHandle(keys, () => () => reviewKeyHandlers(review, { enlarge }))

  return (
    <>
      <CardHeader>
        <CardTitle proposal={proposal} counts={summary.counts} />
        <Spacer />
        {files.some(({ conflict }) => conflict) ? (
          <Badge tone="danger">Conflict</Badge>
        ) : (
          <Badge tone="waiting">Waiting</Badge>
        )}
        {only && <FileTools review={review} file={only} hasLayoutButton />}
        <IconButton icon={Maximize2} label="Review in the whole window" keys={keysFor('enlarge')} onClick={enlarge} />
      </CardHeader>
      <RebasedNote review={review} />
      {only ? (
        <FileReview key={only.id} review={review} file={only} fill />
      ) : (
        <FileRows files={files} neededIndex={files.findIndex(({ id }) => id === cursor?.file)}>
          {(file, isOpenAtFirst) => <FoldingFile key={file.id} {...{ review, file, isOpenAtFirst }} hasLayoutButton />}
        </FileRows>
      )}
      <ErrorsElsewhere review={summary} mostListed={3} />
      <DecisionBar review={review} />
    </>
  )
}
