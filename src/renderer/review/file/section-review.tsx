import { MessageSquarePlus, Pencil, X } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import type { ProposedFile } from '../../../shared/review'
import { changedSpan, type Place } from '../../diff/places'
import { TextDiffView, type TextSource } from '../../diff/text-diff-view'
import { Button, IconButton, Spacer } from '../../ui'
import { relocated, sameSection, toggled } from '../draft'
import { keysFor } from '../keys'
import type { Review } from '../use-review'
import { Comment } from './comment'
import { ProblemRow, type PlacedProblem } from './diagnostics'
import { canEdit } from './editing'
import styles from './file.module.css'

interface SectionReviewProps {
  review: Review
  file: ProposedFile
  source: TextSource
  problems: PlacedProblem[]
}

/** A file's text or a cell's, with each hunk's controls, the comments and the problems under their lines. */
export function SectionReview({ review, file, source, problems }: SectionReviewProps): ReactNode {
  const { path, text, cell } = source
  const cellId = cell?.cellId
  const section = { path, cellId, text, cell }
  const { draft, cursor } = review
  const isFileRejected = draft.rejectedFiles.includes(path)

  const hunkEnds = useMemo(() => text.hunks.map((hunk) => changedSpan(hunk).last), [text])
  const comments = useMemo(
    () => draft.comments.filter((one) => sameSection(one, { path, cellId })).map((one) => relocated(one, text)),
    [draft.comments, path, cellId, text],
  )
  const annotated = useMemo(() => [...problems, ...comments, ...hunkEnds], [problems, comments, hunkEnds])
  const struck = useMemo(
    () => text.hunks.filter(({ id }) => isFileRejected || draft.rejectedHunks.includes(id)),
    [text, isFileRejected, draft.rejectedHunks],
  )

  function renderBelow(place: Place): ReactNode {
    const isHere = (other: Place): boolean => other.line === place.line && other.side === place.side
    const index = hunkEnds.findIndex(isHere)
    const hunk = text.hunks[index]
    const isRejected = hunk !== undefined && struck.includes(hunk)
    return (
      <>
        {problems.filter(isHere).map((problem, order) => (
          <ProblemRow key={order} problem={problem} />
        ))}
        {comments.filter(isHere).map((comment) => (
          <Comment key={comment.id} comment={comment} review={review} />
        ))}
        {hunk && (
          <div className={styles.hunkBar} role="group" aria-label={`Hunk ${index + 1} of ${text.hunks.length}`}>
            <span className="truncate">
              {isRejected ? 'Will not be written' : `Hunk ${index + 1} of ${text.hunks.length}`}
            </span>
            <Spacer />
            {cell && canEdit(file, section) && (
              <IconButton
                icon={Pencil}
                label="Edit this cell"
                keys={keysFor('edit')}
                disabled={draft.editing !== undefined}
                onClick={() => review.startEditing(section, place.line)}
              />
            )}
            <IconButton
              icon={MessageSquarePlus}
              label="Comment"
              keys={keysFor('comment')}
              onClick={() => review.addComment(section, place)}
            />
            <Button
              size="sm"
              variant={isRejected ? 'danger' : 'ghost'}
              icon={X}
              aria-pressed={isRejected}
              disabled={isFileRejected}
              onClick={() => review.update(({ rejectedHunks }) => ({ rejectedHunks: toggled(rejectedHunks, hunk.id) }))}
            >
              Reject hunk
            </Button>
          </div>
        )}
      </>
    )
  }

  const hasCursor = sameSection(cursor, section)
  return (
    <TextDiffView
      {...source}
      {...{ annotated, struck, renderBelow }}
      ref={hasCursor ? review.cursorView : undefined}
      pinned={comments}
      cursor={hasCursor ? cursor?.place : undefined}
      onPick={(place) => review.moveTo({ path, cellId, place })}
      onComment={(place) => review.addComment(section, place)}
    />
  )
}
