import type { ReviewedDiff, ReviewedFile } from '../../shared/review'
import { runAction } from '../actions'
import { stopAt, stopsOf, type Stop } from './cursor'
import { addComment } from './file/add-comment'
import { canEdit, openInEditor, startEditing } from './file/editing'
import type { KeyHandlers } from './keys'
import { sectionIn, type Section } from './sections'
import { inOrder, sendChoice } from './state/commands'
import { loadDiff } from './state/diffs'
import { filesOf } from './state/store'
import { unsavedEditOf } from './state/unsaved-edit'
import { changeView, showFile, showsOnlyNew, viewOf, type Cursor } from './state/view'
import type { Review } from './use-review'

/** Where a key acts. With no cursor yet, that is the first hunk. */
interface Position {
  file: ReviewedFile
  diff: ReviewedDiff
  section: Section | undefined
  stops: Stop[]
  stop: Stop
  here: Cursor
  /** The cursor is drawn there already. */
  isPlaced: boolean
}

/** What is typed before the field or the editor has the focus is no command. */
const isWriting = (id: string): boolean => viewOf(id).openComment !== undefined || unsavedEditOf(id) !== undefined

/** A key waits for the ones before it, and then finds the cursor and the marks as they left them. */
export function onCurrentFile(
  id: string,
  isListed: (file: ReviewedFile) => boolean,
  act: (file: ReviewedFile) => Promise<unknown> | void,
): () => void {
  return () =>
    void inOrder(id, () => {
      const listed = filesOf(id).filter(isListed)
      const file = listed.find((other) => other.id === viewOf(id).cursor?.file) ?? listed[0]
      return file && !isWriting(id) ? act(file) : undefined
    })
}

async function positionIn(id: string, file: ReviewedFile): Promise<Position> {
  const diff = await loadDiff(id, file)
  const { cursor } = viewOf(id)
  const own = cursor?.file === file.id ? cursor : undefined
  const stops = stopsOf(file.id, diff)
  const stop = own ? stopAt(diff, stops, own) : stops[0]
  const here = own?.place && own.cellId === stop.cellId ? own : stop
  const isPlaced = own !== undefined && (own.place !== undefined || !stop.hunk)
  return { file, diff, section: sectionIn(diff, here.cellId), stops, stop, here, isPlaced }
}

/** What the keys do on a card and on the page alike. */
export function reviewKeyHandlers(
  review: Review,
  own: KeyHandlers,
  isListed: (file: ReviewedFile) => boolean = () => true,
): KeyHandlers {
  const { id, cursorView } = review
  if (viewOf(id).openComment) return { leave: () => changeView(id, { openComment: undefined }) }
  if (isWriting(id)) return {}
  const atCursor = (act: (position: Position) => Promise<unknown> | void): (() => void) =>
    onCurrentFile(id, isListed, async (file) => act(await positionIn(id, file)))

  function go({ file, cellId, place }: Cursor, showsHeader = !place): void {
    // The focus may be on something that scrolls out of the drawn lines.
    review.refocus()
    const cursor = { file, cellId, place: place && { ...place } }
    if (showsHeader) showFile(id, cursor)
    else changeView(id, { cursor })
  }

  async function stopsBeside(file: ReviewedFile, step: number): Promise<Stop[]> {
    const listed = filesOf(id).filter(isListed)
    const next = listed[listed.findIndex((other) => other.id === file.id) + step]
    return next ? stopsOf(next.id, await loadDiff(id, next)) : []
  }

  async function nextStop({ file, stops, stop, isPlaced }: Position, step: number): Promise<Stop | undefined> {
    if (!isPlaced) return stop
    return stops[stops.indexOf(stop) + step] ?? (await stopsBeside(file, step)).at(step > 0 ? 0 : -1)
  }

  const stepHunk = (step: number): (() => void) => atCursor(async (at) => go((await nextStop(at, step)) ?? at.stop))
  const stepFile = (step: number): (() => void) =>
    onCurrentFile(id, isListed, async (file) => {
      const [first] = await stopsBeside(file, step)
      // A place on a line would open the file's whole change.
      if (first) go(viewOf(id).onlyNew ? { file: first.file } : first, true)
    })
  const stepLine = (step: 1 | -1): (() => void) =>
    atCursor(async (at) => {
      const place = at.isPlaced && at.here.place && cursorView.current?.neighbour(at.here.place, step)
      const next = place ? { ...at.here, place } : await nextStop(at, step)
      if (next) go(next)
    })

  const ofDraft: KeyHandlers = {
    requestChanges: () => review.decide('request-changes'),
    check: () => review.checkField.current?.focus(),
    terminal: () => runAction('draft.terminal'),
  }
  return {
    ...own,
    ...(review.summary.kind === 'draft' && ofDraft),
    accept: () => review.decide('accept'),
    acceptRest: review.summary.kind === 'card' ? () => review.decide('accept-rest') : undefined,
    reject: () => review.decide('reject'),
    reason: () => review.reasonField.current?.focus(),
    nextHunk: stepHunk(1),
    previousHunk: stepHunk(-1),
    nextLine: stepLine(1),
    previousLine: stepLine(-1),
    nextFile: stepFile(1),
    previousFile: stepFile(-1),
    rejectHunk: atCursor(({ file, here, stop: { hunk } }) => {
      const isHidden = showsOnlyNew(viewOf(id), file)
      go(here)
      if (isHidden) return undefined
      return hunk && sendChoice(id, file.id, { kind: 'hunk', hunk: hunk.id, keep: hunk.mark === 'rejected' })
    }),
    rejectFile: onCurrentFile(id, isListed, (file) =>
      file.mark === 'unchanged' ? undefined : sendChoice(id, file.id, { kind: 'file', keep: file.mark === 'rejected' }),
    ),
    comment: atCursor(({ file, diff, here }) => {
      go(here)
      return here.place && addComment(id, file.id, diff.version, { cellId: here.cellId, ...here.place })
    }),
    edit: atCursor(({ file, section, here }) => {
      if (section && canEdit(file, section)) startEditing(id, file, section, here.place)
    }),
    expand: atCursor(({ section, stop, isPlaced }) => {
      if (!isPlaced) go(stop)
      if (section && stop.hunk) cursorView.current?.expandAround(section.text.hunks.indexOf(stop.hunk))
    }),
    open: atCursor(({ diff, here }) => openInEditor(diff, 'old', here.place)),
  }
}
