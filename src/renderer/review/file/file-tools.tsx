import { Pencil, SquareArrowOutUpRight, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { hunksIn } from '../../../shared/diff'
import type { ProposedFile } from '../../../shared/review'
import { LayoutButton } from '../../diff/layout'
import { lineOn, type Place } from '../../diff/places'
import { Button, IconButton } from '../../ui'
import { toggled } from '../draft'
import { keysFor } from '../keys'
import type { Review } from '../use-review'
import { canEdit, firstChange, isOnDisk, openInEditor } from './editing'

interface FileToolsProps {
  file: ProposedFile
  onDisk: Place['side']
  /** Unset once the decision is made. */
  review?: Review
}

export function FileTools({ file, onDisk, review }: FileToolsProps): ReactNode {
  const section = file.body.kind === 'text' ? { path: file.path, text: file.body } : undefined
  const place = review?.cursor?.path === file.path ? review.cursor.place : undefined
  const hasTwoSides = file.change === 'modified' || file.movedFrom !== undefined
  return (
    <>
      {review && section && canEdit(file, section) && (
        <IconButton
          icon={Pencil}
          label="Edit the proposed text"
          keys={keysFor('edit')}
          disabled={review.draft.editing !== undefined}
          onClick={() => review.startEditing(section, lineOn('new', section.text, place ?? firstChange(section)))}
        />
      )}
      {hasTwoSides && hunksIn(file).length > 0 && <LayoutButton keys={review && keysFor('layout')} />}
      {isOnDisk(file, onDisk) && (
        <IconButton
          icon={SquareArrowOutUpRight}
          label="Open in editor"
          keys={review && keysFor('open')}
          onClick={() => openInEditor(file, onDisk, place)}
        />
      )}
    </>
  )
}

export function RejectFileButton({ file, review }: { file: ProposedFile; review: Review }): ReactNode {
  const isPressed = review.draft.rejectedFiles.includes(file.path)
  return (
    <Button
      size="sm"
      variant={isPressed ? 'danger' : 'ghost'}
      icon={X}
      aria-pressed={isPressed}
      onClick={() => review.update(({ rejectedFiles }) => ({ rejectedFiles: toggled(rejectedFiles, file.path) }))}
    >
      Reject file
    </Button>
  )
}
