import { Pencil, SquareArrowOutUpRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { hunksIn, type FileDiff } from '../../../shared/diff'
import type { ReviewedFile } from '../../../shared/review'
import { LayoutButton } from '../../diff/layout'
import type { Place } from '../../diff/places'
import { IconButton } from '../../ui'
import { keysFor } from '../keys'
import { useDiff } from '../state/diffs'
import type { Review } from '../use-review'
import { canEdit, isOnDisk, openInEditor, startEditing } from './editing'
import { RejectButton } from './reject-button'

const hasTwoSides = (diff: FileDiff): boolean =>
  (diff.change === 'modified' || diff.movedFrom !== undefined) && hunksIn(diff).length > 0

interface OpenButtonProps {
  diff: FileDiff
  onDisk: Place['side']
  place?: Place
  keys?: string
}

function OpenButton({ diff, onDisk, place, keys }: OpenButtonProps): ReactNode {
  if (!isOnDisk(diff, onDisk)) return null
  const open = (): void => openInEditor(diff, onDisk, place)
  return <IconButton icon={SquareArrowOutUpRight} label="Open in editor" keys={keys} onClick={open} />
}

export function SettledFileTools({ diff, onDisk }: { diff: FileDiff; onDisk: Place['side'] }): ReactNode {
  return (
    <>
      {hasTwoSides(diff) && <LayoutButton />}
      <OpenButton {...{ diff, onDisk }} />
    </>
  )
}

interface FileToolsProps {
  review: Review
  file: ReviewedFile
  /** The page has one for all files. */
  hasLayoutButton?: boolean
}

export function FileTools({ review, file, hasLayoutButton }: FileToolsProps): ReactNode {
  const { answer: diff } = useDiff(review.id, file)
  if (!diff) return null
  const section = diff.body.kind === 'text' ? { text: diff.body } : undefined
  const place = review.cursor?.file === file.id ? review.cursor.place : undefined
  return (
    <>
      {section && canEdit(file, section) && (
        <IconButton
          icon={Pencil}
          label="Edit the proposed text"
          keys={keysFor('edit')}
          disabled={review.edit !== undefined}
          onClick={() => startEditing(review.id, file, section, place)}
        />
      )}
      {hasLayoutButton && hasTwoSides(diff) && <LayoutButton keys={keysFor('layout')} />}
      <OpenButton {...{ diff, place }} onDisk="old" keys={keysFor('open')} />
    </>
  )
}

export function RejectFileButton({ review, file }: { review: Review; file: ReviewedFile }): ReactNode {
  if (file.mark === 'unchanged') return null
  return (
    <RejectButton
      isRejected={file.mark === 'rejected'}
      onChange={({ keep }) => review.choose(file, { kind: 'file', keep })}
    >
      Reject file
    </RejectButton>
  )
}
