import { useEffect, useEffectEvent, useLayoutEffect, useRef, type ReactNode } from 'react'
import type { ReviewedFile } from '../../../shared/review'
import { Counts } from '../../diff/line-counts'
import { Badge, Spacer } from '../../ui'
import { forgetFold, useIsOpen } from '../card/card-state'
import { Fold } from '../card/card-title'
import { showsOnlyNew, showWhole, type Cursor } from '../state/view'
import type { Review } from '../use-review'
import { FileBox } from './file-parts'
import { FileReview } from './file-review'
import { FileTitle } from './file-title'
import { FileTools, RejectFileButton } from './file-tools'
import { SinceLook } from './since-look'

/** A tick folds a file and losing it unfolds it, whatever the person did with the fold before. */
const foldName = (review: string, file: number, isTicked: boolean): string => `${review} ${file} ${isTicked}`

export const resetFold = (review: string, file: number): void =>
  [true, false].forEach((isTicked) => forgetFold(foldName(review, file, isTicked)))

/** The cursors that have unfolded their file, which the person may then fold again. */
const followed = new WeakSet<Cursor>()

interface FoldingFileProps {
  review: Review
  file: ReviewedFile
  isOpenAtFirst: boolean
  hasLayoutButton?: boolean
  /** More controls, at the end of the header. */
  children?: ReactNode
}

/** One of several files under review, under a header that folds it. */
export function FoldingFile({ review, file, isOpenAtFirst, hasLayoutButton, children }: FoldingFileProps): ReactNode {
  const [isUnfolded, setIsOpen] = useIsOpen(foldName(review.id, file.id, file.isTicked), isOpenAtFirst)
  const isOpen = isUnfolded || review.edit?.file === file.id
  const cursor = review.cursor?.file === file.id ? review.cursor : undefined
  const isOnlyNew = showsOnlyNew(review, file) && review.edit?.file !== file.id
  const open = useEffectEvent(() => {
    setIsOpen(true)
    if (isOnlyNew) showWhole(review.id, file.id)
  })
  useEffect(() => {
    if (!cursor?.place || followed.has(cursor)) return
    followed.add(cursor)
    open()
  }, [cursor])

  // Folded from far down its lines, it would be left above the view.
  const frame = useRef<HTMLDivElement>(null)
  const wasOpen = useRef(isOpen)
  useLayoutEffect(() => {
    const isInUse = cursor !== undefined || frame.current?.contains(document.activeElement)
    if (wasOpen.current && !isOpen && isInUse) frame.current?.scrollIntoView({ block: 'nearest' })
    wasOpen.current = isOpen
  }, [isOpen, cursor])

  const header = (
    <>
      <Fold isOpen={isOpen} onChange={setIsOpen}>
        <FileTitle file={file} />
        <Counts counts={file.counts} />
      </Fold>
      {file.mark === 'partly-kept' && <Badge>Partly kept</Badge>}
      {file.sinceLook === 'changed' && !file.needsAnotherLook && <Badge tone="accent">Changed again</Badge>}
      {file.conflict && <Badge tone="danger">Conflict</Badge>}
      {file.needsAnotherLook && <Badge tone="waiting">Look again</Badge>}
      <Spacer />
      {isOpen && <FileTools {...{ review, file, hasLayoutButton }} />}
      <RejectFileButton {...{ review, file }} />
      {children}
    </>
  )
  return (
    <FileBox ref={frame} path={file.path} header={header} isCurrent={cursor !== undefined} mark={file.mark}>
      {isOpen && (isOnlyNew ? <SinceLook {...{ review, file }} /> : <FileReview {...{ review, file }} />)}
    </FileBox>
  )
}
