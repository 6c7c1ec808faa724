import { MessageSquarePlus, Pencil, Undo2 } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import type { Hunk } from '../../../shared/diff'
import type { LineComment, ReviewedFile } from '../../../shared/review'
import { isAt, type Place } from '../../diff/places'
import { TextDiffView } from '../../diff/text-diff-view'
import type { TextSource } from '../../diff/text-source'
import { useHunkEnds } from '../../diff/use-hunk-ends'
import { Badge, Button, IconButton, Spacer } from '../../ui'
import { keysFor } from '../keys'
import { inOrder } from '../state/commands'
import { changeView } from '../state/view'
import type { Review } from '../use-review'
import { addComment } from './add-comment'
import { Comment } from './comment'
import { ProblemRow, type PlacedProblem } from './diagnostics'
import { canEdit, startEditing } from './editing'
import { HunkBar } from './file-parts'
import { RejectButton } from './reject-button'

interface SectionReviewProps {
  review: Review
  file: ReviewedFile
  source: TextSource
  /** Those of the whole file. */
  comments: LineComment[]
  problems: PlacedProblem[]
}

/** A file's text or a cell's, with each hunk's controls, the comments and the problems under their lines. */
export function SectionReview({ review, file, source, comments: all, problems }: SectionReviewProps): ReactNode {
  const { text, cell } = source
  const cellId = cell?.cellId
  const section = { cellId, text, cell }
  const { id, cursor } = review

  const { hunkEnds, hunkEndingAt } = useHunkEnds(text)
  const comments = useMemo(() => all.filter((comment) => comment.cellId === cellId), [all, cellId])
  const annotated = useMemo(() => [...problems, ...comments, ...hunkEnds], [problems, comments, hunkEnds])
  const struck = useMemo(() => text.hunks.filter(({ mark }) => mark === 'rejected'), [text])

  const pick = (place: Place): void => changeView(id, { cursor: { file: file.id, cellId, place } })
  function comment(place: Place): void {
    pick(place)
    void inOrder(id, () => addComment(id, file.id, file.version, { cellId, ...place }))
  }

  function hunkBar(hunk: Hunk, name: string, place: Place): ReactNode {
    const choose = ({ keep }: { keep: boolean }): void => review.choose(file, { kind: 'hunk', hunk: hunk.id, keep })
    function restore(): void {
      review.refocus()
      choose({ keep: true })
    }
    return (
      <HunkBar name={name}>
        <span className="truncate">{hunk.mark === 'rejected' ? 'Will not be written' : name}</span>
        {hunk.mark === 'reworded' && <Badge tone="accent">Reworded by you</Badge>}
        <Spacer />
        {hunk.mark === 'reworded' && (
          <Button size="sm" variant="ghost" icon={Undo2} onClick={restore}>
            Back to proposed
          </Button>
        )}
        {cell && canEdit(file, section) && (
          <IconButton
            icon={Pencil}
            label="Edit this cell"
            keys={keysFor('edit')}
            disabled={review.edit !== undefined}
            onClick={() => startEditing(id, file, section, place)}
          />
        )}
        <IconButton icon={MessageSquarePlus} label="Comment" keys={keysFor('comment')} onClick={() => comment(place)} />
        <RejectButton isRejected={hunk.mark === 'rejected'} onChange={choose}>
          Reject hunk
        </RejectButton>
      </HunkBar>
    )
  }

  function renderBelow(place: Place): ReactNode {
    const isHere = isAt(place)
    const ending = hunkEndingAt(place)
    return (
      <>
        {problems.filter(isHere).map((problem, order) => (
          <ProblemRow key={order} problem={problem} />
        ))}
        {comments.filter(isHere).map((one) => (
          <Comment key={one.id} review={review} file={file.id} comment={one} />
        ))}
        {ending && hunkBar(ending.hunk, ending.name, place)}
      </>
    )
  }

  const hasCursor = cursor?.file === file.id && cursor.cellId === cellId
  return (
    <TextDiffView
      {...source}
      {...{ annotated, struck, renderBelow }}
      ref={hasCursor ? review.cursorView : undefined}
      pinned={comments}
      cursor={hasCursor ? cursor.place : undefined}
      onPick={pick}
      onComment={comment}
    />
  )
}
