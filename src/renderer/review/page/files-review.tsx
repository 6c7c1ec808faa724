import { CheckCheck } from 'lucide-react'
import {
  lazy,
  Suspense,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useMemo,
  useRef,
  type ReactNode,
  type Ref,
} from 'react'
import type { ReviewedFile } from '../../../shared/review'
import type { ChangesPageProps } from '../../diff/page/changes-page'
import { Button, Checkbox, EmptyState, LoadingState } from '../../ui'
import { DecisionBar } from '../decision-bar'
import { FoldingFile, resetFold } from '../file/folding-file'
import { onCurrentFile, reviewKeyHandlers } from '../key-handlers'
import { KeyLegend } from '../key-legend'
import type { KeyHandlers } from '../keys'
import { ErrorsElsewhere } from '../errors-elsewhere'
import { RebasedNote } from '../rebased-note'
import { inOrder, sendTick } from '../state/commands'
import { filesOf, type OpenReview } from '../state/store'
import { changeView, showFile, viewOf } from '../state/view'
import { useReview } from '../use-review'
import { DraftHead } from './draft-head'
import { FileRow, ListHead } from './file-list'
import styles from './page.module.css'

const ChangesPage = lazy<(props: ChangesPageProps<ReviewedFile>) => ReactNode>(
  () => import('../../diff/page/changes-page'),
)

const LEGEND = {
  nextHunk: 'Next hunk',
  nextFile: 'Next file',
  rejectHunk: 'Reject hunk',
  reviewed: 'Reviewed',
  comment: 'Comment',
  edit: 'Edit',
}

/** What stands in the way of Apply is never hidden. */
const isNew = ({ sinceLook, needsAnotherLook, conflict, isTicked }: ReviewedFile): boolean =>
  sinceLook !== 'same' || needsAnotherLook !== undefined || (conflict !== undefined && !isTicked)

interface FilesReviewProps {
  opened: OpenReview
  firstPath: string | undefined
  keys: Ref<() => KeyHandlers>
}

/** All files of a review on one page, over the decision. */
export function FilesReview({ opened, firstPath, keys }: FilesReviewProps): ReactNode {
  const viewport = useRef<HTMLDivElement>(null)
  const review = useReview(opened, () => viewport.current?.focus({ preventScroll: true }))
  const { id, summary, files, cursor, edit, openComment } = review
  const isOnlyNew = review.onlyNew !== undefined
  const setIsOnlyNew = (isOn: boolean): void => changeView(id, { onlyNew: isOn ? { wholeFiles: [] } : undefined })
  const edited = edit?.file
  const isListed = useMemo(
    () => (file: ReviewedFile) => !isOnlyNew || isNew(file) || file.id === edited,
    [isOnlyNew, edited],
  )
  const listed = useMemo(() => files.filter(isListed), [files, isListed])
  const current = listed.find((file) => file.id === cursor?.file) ?? listed[0]
  const isSet = files.length > 1 || summary.kind === 'draft'

  const start = useEffectEvent(() => {
    const asked = files.find(({ path, movedFrom }) => firstPath && (path === firstPath || movedFrom === firstPath))
    if (asked && !isListed(asked)) setIsOnlyNew(false)
    const file = asked?.id ?? edited
    if (file !== undefined) showFile(id, { file })
    else if (cursor) showFile(id, { ...cursor, place: cursor.place && { ...cursor.place } })
  })
  useEffect(() => start(), [])
  // Without this, a file that the agent changes meanwhile could take the keys from the one being read.
  useEffect(() => {
    const isOnListed = listed.some((file) => file.id === viewOf(id).cursor?.file)
    if (current && !isOnListed) changeView(id, { cursor: { file: current.id } })
  }, [id, current, listed])

  async function tick(file: ReviewedFile, isTicked: boolean): Promise<void> {
    review.refocus()
    await sendTick(id, file, isTicked)
    resetFold(id, file.id)
    const all = filesOf(id).filter((other) => other.id === file.id || isListed(other))
    const index = all.findIndex((other) => other.id === file.id)
    const next = isTicked ? [...all.slice(index), ...all.slice(0, index)].find((other) => !other.isTicked) : undefined
    showFile(id, { file: (next ?? file).id })
  }
  const reviewed = onCurrentFile(id, isListed, (file) => tick(file, !file.isTicked))
  useImperativeHandle(keys, () => () => reviewKeyHandlers(review, isSet ? { reviewed } : {}, isListed))

  const renderFile = (file: ReviewedFile): ReactNode => (
    <FoldingFile {...{ review, file }} isOpenAtFirst={!file.isTicked || !isSet}>
      {isSet && (
        <Checkbox
          className={styles.reviewed}
          checked={file.isTicked}
          onChange={(isTicked) => void inOrder(id, () => tick(file, isTicked))}
        >
          Reviewed
        </Checkbox>
      )}
    </FoldingFile>
  )
  const showAll = <Button onClick={() => setIsOnlyNew(false)}>Show all files</Button>
  const empty =
    files.length === 0 ? (
      <EmptyState title="Nothing would change">The draft is the same as your project.</EmptyState>
    ) : (
      <EmptyState icon={CheckCheck} title="Nothing has changed since your last look" action={showAll}>
        A file comes back here when it changes.
      </EmptyState>
    )

  return (
    <>
      <Suspense fallback={<LoadingState />}>
        <ChangesPage
          {...{ current, empty, renderFile }}
          files={listed}
          viewportRef={viewport}
          hasList={isSet}
          head={
            <>
              {summary.kind === 'draft' ? <DraftHead review={review} /> : <ErrorsElsewhere review={summary} />}
              <RebasedNote review={review} />
            </>
          }
          listHead={<ListHead {...{ summary, isOnlyNew, setIsOnlyNew }} />}
          listFoot={<KeyLegend className={styles.legend} names={LEGEND} />}
          renderRow={(file, name) => <FileRow {...{ summary, file, name }} />}
          wanted={review.wantedFile}
          onPick={(file) => showFile(id, { file: file.id })}
          // The current file stays mounted, and with it a field that is being typed in.
          onScrollTo={(file) => !edit && !openComment && changeView(id, { cursor: { file: file.id } })}
        />
      </Suspense>
      <DecisionBar review={review} />
    </>
  )
}
