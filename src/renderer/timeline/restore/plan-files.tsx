import { FileLock, GitMergeConflict, Minus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { ChangeKind } from '../../../shared/diff'
import type { RestoreRequest } from '../../../shared/timeline'
import { LayoutButton } from '../../diff/layout'
import { Counts } from '../../diff/line-counts'
import { Badge, Checkbox, counted, EmptyState, FilePath, plural, Spacer, useCommand } from '../../ui'
import { FileBrowser, FileDetail } from '../files/file-browser'
import browser from '../files/file-browser.module.css'
import { LoadedDiff } from '../files/loaded-diff'
import { RowGrid } from '../row-grid'
import { AMBIGUOUS, AUTHOR_NAMES, shownPath } from '../wording'
import { canChoose, isChosen, isGone, type PlannedFile } from './plan'
import styles from './plan.module.css'
import type { Plan } from './use-plan'

const EFFECTS: Record<ChangeKind, ReactNode> = {
  modified: null,
  added: <Badge tone="added">Comes back</Badge>,
  deleted: <Badge tone="removed">Will be deleted</Badge>,
}

/** The files of a preview, to tick and untick, beside what would happen to one of them. */
export function PlanFiles({ plan, request }: { plan: Plan; request: RestoreRequest }): ReactNode {
  const { files, chosen, choices, choose } = plan
  const [activePath, setActivePath] = useState<string>()
  const active = files.find((file) => file.path === activePath) ?? files[0]
  // A file that is restored only by name, such as .env, is not swept up by ticking all.
  const usual = files.filter((file) => file.kind === 'change' || file.kind === 'conflict')
  const hasAll = usual.every((file) => isChosen(file, choices))

  const list = (
    <>
      <div className={browser.listHeader}>
        <Checkbox
          checked={chosen.length > 0 && (hasAll || 'indeterminate')}
          disabled={usual.length === 0}
          onChange={(checked) => choose(checked ? usual : files, checked)}
        >
          {counted(chosen.length)} of {plural(files.length, 'file')}
        </Checkbox>
      </div>
      <RowGrid
        label="Files"
        items={files}
        keyOf={(file) => file.path}
        rowHeight={44}
        activeKey={active?.path}
        onActivate={(file) => setActivePath(file.path)}
        keys={{ ' ': (file) => choose([file], !isChosen(file, choices)) }}
        autoFocus={document.activeElement?.role !== 'radio'}
      >
        {(file) => <FileRow file={file} isTicked={isChosen(file, choices)} onTick={(value) => choose([file], value)} />}
      </RowGrid>
    </>
  )
  return (
    <FileBrowser list={list}>
      {active && (
        <FileEffect
          key={`${plan.preview?.token} ${active.path}`}
          file={active}
          isTicked={isChosen(active, choices)}
          request={request}
        />
      )}
    </FileBrowser>
  )
}

function explain(file: PlannedFile): string {
  if (file.kind === 'conflict') return 'Later work is in the way'
  if (file.kind !== 'change') return file.reason
  if (file.movedFrom) return `From ${file.movedFrom}`
  return `Changed by: ${file.authors.map((author) => AUTHOR_NAMES[author]).join(', ')}`
}

interface FileProps {
  file: PlannedFile
  isTicked: boolean
}

function FileRow({ file, isTicked, onTick }: FileProps & { onTick: (isTicked: boolean) => void }): ReactNode {
  return (
    <div className={styles.file}>
      {canChoose(file) ? <Checkbox label={file.path} tabIndex={-1} checked={isTicked} onChange={onTick} /> : <Minus />}
      <div className={styles.line}>
        <FilePath path={shownPath(file)} />
        {isGone(file) ? <Badge tone="danger">Cannot come back</Badge> : !isTicked && <Badge>Left alone</Badge>}
        {isTicked && file.kind === 'conflict' && <Badge tone="danger">Conflict</Badge>}
        {isTicked && file.kind === 'change' && (file.movedFrom ? <Badge>Moves back</Badge> : EFFECTS[file.change])}
      </div>
      <div className={styles.explanation}>
        <span className="truncate" title={explain(file)}>
          {explain(file)}
        </span>
        {file.kind === 'change' && file.ambiguous && (
          <Badge tone="waiting" title={AMBIGUOUS}>
            Cause unclear
          </Badge>
        )}
      </div>
    </div>
  )
}

function FileEffect({ file, isTicked, request }: FileProps & { request: RestoreRequest }): ReactNode {
  const { path } = file
  const hasDiff = file.kind === 'change' || file.kind === 'optional'
  const diff = useCommand('timeline.previewDiff', hasDiff ? { request: { ...request, paths: [path] }, path } : null)
  const heading = hasDiff && (
    <>
      {diff.data && <Counts counts={diff.data.counts} />}
      <Spacer />
      <span className={styles.caption}>{isTicked ? 'What will change' : 'What would change if it were ticked'}</span>
      <LayoutButton />
    </>
  )
  return (
    <FileDetail path={path} heading={heading}>
      {file.kind === 'optional' && <p className={styles.reason}>{file.reason}</p>}
      {file.kind === 'change' && file.ambiguous && <p className={styles.reason}>{AMBIGUOUS}</p>}
      {hasDiff && <LoadedDiff fill diff={diff} />}
      {file.kind === 'left' && (
        <EmptyState icon={FileLock} title={isGone(file) ? 'This cannot come back' : 'This file is left alone'}>
          {file.reason}
        </EmptyState>
      )}
      {file.kind === 'conflict' && (
        <EmptyState icon={GitMergeConflict} title="This cannot be undone without losing later work">
          Untick the file to leave it as it is. To drop the later work too, restore the file from the timeline.
        </EmptyState>
      )}
    </FileDetail>
  )
}
