import { GitMerge } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { hunksIn, type DiffNote } from '../../../shared/diff'
import type { ProposedFile } from '../../../shared/review'
import { DiffView } from '../../diff/diff-view'
import { Strip } from '../../diff/notes'
import { Button } from '../../ui'
import { sameSection, sectionsOf } from '../draft'
import type { Review } from '../use-review'
import { DiagnosticsSummary, problemsOf, useDiagnostics } from './diagnostics'
import styles from './file.module.css'
import { SectionReview } from './section-review'
import { TextEditor } from './text-editor'

/** One file of a change that is still to be decided: its diff or, while the person edits it, the editor. */
export function FileReview({ review, file, fill }: { review: Review; file: ProposedFile; fill?: boolean }): ReactNode {
  const { path } = file
  const { editing, rejectedHunks } = review.draft
  const diagnostics = useDiagnostics(review.subject, path)
  const problems = useMemo(() => (file.body.kind === 'text' ? problemsOf(diagnostics) : []), [file, diagnostics])

  const edited = sectionsOf(file).find((section) => sameSection(editing, section))

  function keepLineEnds(): void {
    review.refocus()
    void review.amend({ kind: 'keep-line-ends', path })
  }
  const lineEndsNote = file.canKeepLineEnds && file.notes.find(({ kind }) => kind === 'line-ends')
  const noteAction = (note: DiffNote): ReactNode =>
    note === lineEndsNote && (
      <Button size="sm" onClick={keepLineEnds}>
        Keep the old line ends
      </Button>
    )

  return (
    <div className={styles.file} data-fill={fill || undefined}>
      {file.conflict && (
        <Strip icon={GitMerge} tone="danger" role="alert">
          {file.conflict}
        </Strip>
      )}
      {editing?.path === path ? (
        <TextEditor {...{ review, editing, fill }} proposed={edited?.text.after} cell={edited?.cell} />
      ) : (
        <>
          <DiffView
            diff={file}
            {...{ fill, noteAction }}
            renderText={(source) => <SectionReview {...{ review, file, source, problems }} />}
          />
          <DiagnosticsSummary
            diagnostics={diagnostics}
            isPartial={rejectedHunks.length > 0 && hunksIn(file).some(({ id }) => rejectedHunks.includes(id))}
            onShow={(place) => review.moveTo({ path, place })}
          />
        </>
      )}
    </div>
  )
}
