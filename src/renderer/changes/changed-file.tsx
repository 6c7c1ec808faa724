import { ExternalLink, Info, Undo2 } from 'lucide-react'
import { useEffect, useMemo, type ReactNode } from 'react'
import type { ChangedDiff, ChangedFile } from '../../shared/changes'
import { DiffView } from '../diff/diff-view'
import { Counts } from '../diff/line-counts'
import { Strip } from '../diff/notes'
import { useIsOpen } from '../review/card/card-state'
import { Fold } from '../review/card/card-title'
import { DiffPlaceholder, LoadFailure } from '../review/file/diff-placeholder'
import { isOnDisk, openInEditor } from '../review/file/editing'
import { FileBox } from '../review/file/file-parts'
import { FileTitle } from '../review/file/file-title'
import { keysFor } from '../review/keys'
import { sectionIn } from '../review/sections'
import { Badge, Button, Checkbox, IconButton, Spacer } from '../ui'
import { ChangedSection } from './changed-section'
import styles from './changes.module.css'
import { Comment } from './comments/comment'
import { usePlacedComments } from './comments/use-comments'
import { tickOfFile, withoutLostHunks } from './commit/takes'
import { useDiff } from './diffs'
import { Makers } from './makers'
import { reverting } from './revert'
import { StagedBadge } from './staged-badge'
import type { ChangesView } from './view'

interface ChangedFileProps {
  view: ChangesView
  file: ChangedFile
}

export function FileTick({ view: { choices }, file, label }: ChangedFileProps & { label: string }): ReactNode {
  return (
    choices && (
      <Checkbox
        className={styles.tick}
        label={label}
        checked={tickOfFile(choices.takeOf(file))}
        onChange={(isTaken) => choices.choose(file, isTaken ? 'all' : undefined)}
      />
    )
  )
}

export function ChangedFileBox({ view, file }: ChangedFileProps): ReactNode {
  const { path } = file
  const { choices, cursor } = view
  const [isUnfolded, setIsOpen] = useIsOpen(`changes ${path}`, true)
  const isTyping = view.comments.open?.path === path
  const isOpen = isUnfolded || isTyping
  // A new version would take the field from under the keys.
  const { diff, error, retry } = useDiff(view.since, file, isTyping)

  useEffect(() => {
    const take = choices?.takeOf(file)
    const left = diff?.version === file.version ? withoutLostHunks(take, diff) : take
    if (left !== take) choices?.choose(file, left)
  }, [choices, file, diff])

  const header = (
    <>
      <FileTick {...{ view, file }} label="Commit this file" />
      <Fold isOpen={isOpen} onChange={setIsOpen}>
        <FileTitle file={file} />
        {diff && <Counts counts={diff.counts} />}
      </Fold>
      <StagedBadge staged={file.staged} />
      {file.isUnmerged && <Badge tone="danger">Conflict</Badge>}
      <Spacer />
      {diff && <Makers makers={diff.makers} path={path} />}
      {diff && isOnDisk(diff, 'new') && (
        <IconButton
          icon={ExternalLink}
          label="Open in editor"
          keys={keysFor('open')}
          onClick={() => openInEditor(diff, 'new')}
        />
      )}
      {diff?.canRevert && (
        <Button size="sm" variant="ghost" icon={Undo2} onClick={reverting(view, diff)}>
          Revert file
        </Button>
      )}
    </>
  )
  return (
    <FileBox {...{ path, header }} isCurrent={cursor?.path === path}>
      {choices?.takeOf(file) === 'staged' && (
        <Strip icon={Info} tone="warning">
          The commit takes the version that you staged, which is not the one shown here.
        </Strip>
      )}
      {isOpen && error !== undefined && <LoadFailure {...{ error, retry }} />}
      {isOpen && (diff ? <Lines {...{ view, file, diff }} /> : error === undefined && <DiffPlaceholder />)}
    </FileBox>
  )
}

function Lines({ view, file, diff }: ChangedFileProps & { diff: ChangedDiff }): ReactNode {
  const placed = usePlacedComments(view.comments.all, diff)
  const underLines = useMemo(
    () => placed.filter(({ isOutdated, cellId }) => !isOutdated && sectionIn(diff, cellId)?.text.hunks.length),
    [placed, diff],
  )
  return (
    <>
      {placed.map(
        (comment) => !underLines.includes(comment) && <Comment key={comment.id} {...{ view, comment }} isApart />,
      )}
      <DiffView
        diff={diff}
        renderText={(source) => <ChangedSection {...{ view, file, diff, source }} comments={underLines} />}
      />
    </>
  )
}
