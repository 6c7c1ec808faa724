import { History } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import type { DiffNote } from '../../../shared/diff'
import type { LineComment, ReviewedFile } from '../../../shared/review'
import { DiffView } from '../../diff/diff-view'
import { Strip } from '../../diff/notes'
import { Button } from '../../ui'
import { sectionIn } from '../sections'
import { useDiagnostics } from '../state/diagnostics'
import { changeView } from '../state/view'
import type { Review } from '../use-review'
import { Comment } from './comment'
import { DiagnosticsSummary, problemsOf } from './diagnostics'
import { DiffPlaceholder, LoadFailure } from './diff-placeholder'
import { FileRemarks } from './file-remarks'
import styles from './file.module.css'
import { SectionReview } from './section-review'
import { TextEditor } from './text-editor'
import { useDrawnFile, type DrawnFile } from './use-drawn-file'

interface FileReviewProps {
  review: Review
  file: ReviewedFile
  fill?: boolean
}

/** One file of a change that is still to be decided: its diff or, while the person edits it, the editor. */
export function FileReview({ review, file, fill }: FileReviewProps): ReactNode {
  const { edit } = review
  const { drawn, isHeld, error, retry } = useDrawnFile(review.id, file, review.openComment?.file === file.id)
  const modeChange = drawn?.diff.notes.find(({ kind }) => kind === 'mode')?.message
  return (
    <div className={styles.file} data-fill={fill || undefined}>
      <FileRemarks review={review} file={drawn?.file ?? file} modeChange={modeChange} />
      {error !== undefined && <LoadFailure {...{ error, retry }} />}
      {!drawn ? (
        error === undefined && <DiffPlaceholder counts={file.counts} />
      ) : edit?.file === file.id ? (
        <TextEditor {...{ review, edit, fill }} file={file.id} section={sectionIn(drawn.diff, edit.cellId)} />
      ) : (
        <FileLines {...{ review, drawn, fill }} />
      )}
      {isHeld && (
        <Strip icon={History} tone="warning" role="status">
          A new revision will be shown when you finish your comment.
        </Strip>
      )}
    </div>
  )
}

function FileLines({ review, drawn, fill }: { review: Review; drawn: DrawnFile; fill?: boolean }): ReactNode {
  const { file, diff } = drawn
  const { openComment } = review
  const { diagnostics, isCurrent } = useDiagnostics(review.summary, file, 'file')
  const problems = useMemo(() => (diff.body.kind === 'text' ? problemsOf(diagnostics) : []), [diff, diagnostics])

  const { underLines, apart } = useMemo(() => {
    const isNew = openComment?.file === file.id && !file.comments.some(({ id }) => id === openComment.comment.id)
    const all = isNew ? [...file.comments, openComment.comment] : file.comments
    const hasLine = ({ isOutdated, cellId }: LineComment): boolean =>
      !isOutdated && file.mark !== 'unchanged' && Boolean(sectionIn(diff, cellId)?.text.hunks.length)
    return { underLines: all.filter(hasLine), apart: all.filter((comment) => !hasLine(comment)) }
  }, [file, diff, openComment])

  // A change of mode that can be rejected is told beside its button.
  const isModeTold = file.keepsMode !== undefined
  const shown = useMemo(
    () => (isModeTold ? { ...diff, notes: diff.notes.filter(({ kind }) => kind !== 'mode') } : diff),
    [diff, isModeTold],
  )

  function keepLineEnds(): void {
    review.refocus()
    review.choose(file, { kind: 'keep-line-ends' })
  }
  const lineEndsNote = diff.canKeepLineEnds && diff.notes.find(({ kind }) => kind === 'line-ends')
  const noteAction = (note: DiffNote): ReactNode =>
    note === lineEndsNote && (
      <Button size="sm" onClick={keepLineEnds}>
        Keep the old line ends
      </Button>
    )

  return (
    <>
      {apart.map((comment) => (
        <Comment key={comment.id} {...{ review, comment }} file={file.id} isApart />
      ))}
      {file.mark !== 'unchanged' && (
        <DiffView
          diff={shown}
          {...{ fill, noteAction }}
          renderText={(source) => <SectionReview {...{ review, file, source, problems }} comments={underLines} />}
        />
      )}
      <DiagnosticsSummary
        diagnostics={isCurrent ? diagnostics : undefined}
        onShow={(place) => changeView(review.id, { cursor: { file: file.id, place } })}
      />
    </>
  )
}
