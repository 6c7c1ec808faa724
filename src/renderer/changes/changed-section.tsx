import { MessageSquarePlus, Undo2 } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import type { ChangedDiff, ChangedFile } from '../../shared/changes'
import type { Hunk } from '../../shared/diff'
import { isAt, type Place } from '../diff/places'
import { TextDiffView } from '../diff/text-diff-view'
import type { TextSource } from '../diff/text-source'
import { useHunkEnds } from '../diff/use-hunk-ends'
import { HunkBar } from '../review/file/file-parts'
import { keysFor } from '../review/keys'
import { Button, Checkbox, IconButton, Spacer } from '../ui'
import { Comment } from './comments/comment'
import type { FileComment } from './comments/placing'
import { tickOfHunk, withHunk } from './commit/takes'
import { Makers } from './makers'
import { reverting } from './revert'
import { StagedBadge } from './staged-badge'
import type { ChangesView } from './view'

interface ChangedSectionProps {
  view: ChangesView
  file: ChangedFile
  diff: ChangedDiff
  source: TextSource
  /** Those of the whole file. */
  comments: FileComment[]
}

/** A file's text or a cell's, with each hunk's controls and the comments under their lines. */
export function ChangedSection({ view, file, diff, source, comments: all }: ChangedSectionProps): ReactNode {
  const { choices, cursor } = view
  const { path, text } = source
  const cellId = source.cell?.cellId
  const { hunkEnds, hunkEndingAt } = useHunkEnds(text)
  const comments = useMemo(() => all.filter((comment) => comment.cellId === cellId), [all, cellId])
  const annotated = useMemo(() => [...comments, ...hunkEnds], [comments, hunkEnds])
  const isEdit = diff.change === 'modified' || diff.movedFrom !== undefined
  const take = choices?.takeOf(file)

  const pick = (place: Place): void => view.setCursor({ path, cellId, place })
  function comment(place: Place): void {
    pick(place)
    view.comments.add(diff, text, { ...place, cellId })
  }

  const hunkBar = ({ id }: Hunk, name: string, place: Place): ReactNode => (
    <HunkBar name={name}>
      {choices && Object.keys(diff.hunks).length > 1 ? (
        <Checkbox
          // These hunks are about to be replaced, and a choice among them would lose the others' ticks.
          disabled={diff.version !== file.version}
          checked={tickOfHunk(take, diff, id)}
          onChange={(isTaken) => choices.choose(file, withHunk(take, diff, id, isTaken))}
        >
          {name}
        </Checkbox>
      ) : (
        <span>{name}</span>
      )}
      {file.staged === 'partly' && <StagedBadge staged={diff.hunks[id]?.staged} />}
      {Object.keys(diff.hunks).length > 1 && <Makers makers={diff.hunks[id]?.makers ?? []} path={path} />}
      <Spacer />
      <IconButton icon={MessageSquarePlus} label="Comment" keys={keysFor('comment')} onClick={() => comment(place)} />
      {isEdit && diff.canRevert && (
        <Button size="sm" variant="ghost" icon={Undo2} onClick={reverting(view, diff, id)}>
          Revert hunk
        </Button>
      )}
    </HunkBar>
  )

  function renderBelow(place: Place): ReactNode {
    const isHere = isAt(place)
    const ending = hunkEndingAt(place)
    return (
      <>
        {comments.filter(isHere).map((one) => (
          <Comment key={one.id} view={view} comment={one} />
        ))}
        {ending && hunkBar(ending.hunk, ending.name, place)}
      </>
    )
  }

  return (
    <TextDiffView
      {...source}
      {...{ annotated, renderBelow }}
      pinned={comments}
      cursor={cursor?.path === path && cursor.cellId === cellId ? cursor.place : undefined}
      onPick={pick}
      onComment={comment}
    />
  )
}
