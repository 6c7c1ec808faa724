import { CheckCheck, MessageSquare } from 'lucide-react'
import { Suspense, useImperativeHandle, useRef, useState, type ReactNode, type Ref } from 'react'
import type { Since } from '../../shared/changes'
import type { GitHead } from '../../shared/git'
import type { Composer } from '../conversation/prompt/use-composer'
import { Counts } from '../diff/line-counts'
import { FileIcon } from '../review/file/file-title'
import { KeyLegend } from '../review/key-legend'
import type { KeyHandlers } from '../review/keys'
import { LazyChangesPage } from '../review/page/page-frame'
import page from '../review/page/page.module.css'
import { Checkbox, counted, EmptyState, FilePath, LoadingState, plural, Spacer, useCommand } from '../ui'
import { ChangedFileBox, FileTick } from './changed-file'
import styles from './changes.module.css'
import { SendComments } from './comments/send-comments'
import { useComments } from './comments/use-comments'
import { useChoices, type Choices } from './commit/choices'
import { CommitBar } from './commit/commit-bar'
import { changesKeyHandlers } from './key-handlers'
import type { ListedFile } from './use-changed-files'
import type { ChangesView, Cursor } from './view'

const LEGEND = { nextHunk: 'Next hunk', nextFile: 'Next file', comment: 'Comment' }

export interface ChangedFilesProps {
  root: string
  composer: Composer
  since: Since
  /** Given where the files can be committed. */
  head: GitHead | undefined
  files: ListedFile[]
  firstPath: string | undefined
  keys: Ref<() => KeyHandlers>
}

/** All changed files on one page, over the comments and the commit. */
export function ChangedFiles({ root, composer, since, head, files, firstPath, keys }: ChangedFilesProps): ReactNode {
  const viewport = useRef<HTMLDivElement>(null)
  const [cursor, setCursor] = useState<Cursor | undefined>(firstPath ? { path: firstPath } : undefined)
  const [wanted, setWanted] = useState(firstPath ? { id: firstPath } : undefined)
  const comments = useComments(root)
  const choices = useChoices(head?.commit ?? null, files)
  const refocus = (): void => viewport.current?.focus({ preventScroll: true })
  const view: ChangesView = { since, choices: head && choices, comments, cursor, setCursor, refocus }

  function show({ path }: ListedFile): void {
    setCursor({ path })
    setWanted({ id: path })
  }
  useImperativeHandle(keys, () => () => changesKeyHandlers(view, files, show))

  const empty = (
    <EmptyState icon={CheckCheck} title={head ? 'Nothing to commit' : 'Nothing has changed'}>
      Every file is as it was {head ? 'at the last commit' : 'then'}.
    </EmptyState>
  )
  return (
    <>
      <Suspense fallback={<LoadingState />}>
        <LazyChangesPage
          {...{ files, wanted, empty }}
          current={files.find(({ path }) => path === cursor?.path) ?? files[0]}
          viewportRef={viewport}
          hasList={files.length > 0}
          listHead={<ListHead count={files.length} choices={view.choices} />}
          listFoot={
            <KeyLegend className={page.legend} names={head ? { ...LEGEND, reviewed: 'Choose file' } : LEGEND} />
          }
          renderBesideRow={head && ((file) => <FileTick {...{ view, file }} label={`Commit ${file.path}`} />)}
          renderRow={(file, name) => <FileRow {...{ view, file, name }} />}
          renderFile={(file) => <ChangedFileBox {...{ view, file }} />}
          onPick={show}
          // The current file stays mounted, and with it a field that is being typed in.
          onScrollTo={({ path }) => !comments.open && setCursor({ path })}
        />
      </Suspense>
      <div className={styles.foot}>
        <SendComments {...{ view, files, composer }} />
        {head && <CommitBar {...{ head, refocus }} chosen={choices.chosen} />}
      </div>
    </>
  )
}

function ListHead({ count, choices }: { count: number; choices: Choices | undefined }): ReactNode {
  if (!choices) return <div className={page.progress}>{plural(count, 'file')}</div>
  const { chosen, chooseAll } = choices
  const isAll = chosen.length === count && chosen.every(({ take }) => take === 'all')
  return (
    <div className={page.progress}>
      <Checkbox checked={isAll || (chosen.length > 0 && 'indeterminate')} onChange={chooseAll}>
        {counted(chosen.length)} of {plural(count, 'file')} chosen
      </Checkbox>
    </div>
  )
}

function FileRow({ view, file, name }: { view: ChangesView; file: ListedFile; name: string }): ReactNode {
  const tally = useCommand('changes.tally', { since: view.since, path: file.path }, file.version).data
  return (
    <>
      <FileIcon file={file} />
      <FilePath path={name} />
      <Spacer />
      {view.comments.all.some(({ path, text }) => path === file.path && text !== '') && (
        <MessageSquare className={page.quiet} aria-label="has comments" />
      )}
      <span className={page.rowCounts}>{tally && <Counts counts={tally.counts} />}</span>
    </>
  )
}
