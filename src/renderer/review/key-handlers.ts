import { lineOn } from '../diff/places'
import { stopAt, stopsOf, type Cursor } from './cursor'
import { sameSection, sectionsOf, toggled, type Section } from './draft'
import { canEdit, openInEditor } from './file/editing'
import type { KeyHandlers } from './keys'
import type { Review } from './use-review'

/** What the keys do on a card and in the batch view alike. With no cursor yet, they act on the first hunk. */
export function reviewKeyHandlers(review: Review, own: KeyHandlers = {}): KeyHandlers {
  // What is typed before the field or the editor has the focus is no command.
  if (review.openComment !== undefined || review.draft.editing) return {}
  const { subject, cursor, cursorView, moveTo, update } = review
  const { files } = subject
  const stops = stopsOf(files)
  const stop = (cursor && stopAt(files, stops, cursor)) ?? stops[0]
  const file = files.find(({ path }) => path === stop?.path)
  const verdicts: KeyHandlers = {
    accept: () => review.decide('accept'),
    acceptRest: subject.offersRestOfTurn ? () => review.decide('accept-rest') : undefined,
    reject: () => review.decide('reject'),
    reason: () => review.reasonField.current?.focus(),
  }
  if (!stop || !file) return verdicts
  const here: Cursor = cursor?.place && sameSection(cursor, stop) ? cursor : stop
  const section: Section | undefined = sectionsOf(file).find((other) => sameSection(here, other))

  function go(to: Cursor | undefined): void {
    if (!to) return
    // The focus may be on something that scrolls out of the drawn lines.
    review.refocus()
    moveTo({ ...to, place: to.place && { ...to.place } })
  }
  const isPlaced = cursor !== undefined && (cursor.place !== undefined || !stop.hunk)
  const stepHunk = (step: number) => () => go(isPlaced ? (stops[stops.indexOf(stop) + step] ?? stop) : stop)
  const stepFile = (step: number) => () => {
    const path = files[files.indexOf(file) + step]?.path
    go(stops.find((other) => other.path === path))
  }
  const stepLine = (step: 1 | -1) => () => {
    const place = isPlaced && cursorView.current?.neighbour(here.place, step)
    if (place) go({ ...here, place })
    else if (!isPlaced || stops[stops.indexOf(stop) + step]) stepHunk(step)()
  }

  return {
    ...own,
    ...verdicts,
    nextHunk: stepHunk(1),
    previousHunk: stepHunk(-1),
    nextLine: stepLine(1),
    previousLine: stepLine(-1),
    nextFile: stepFile(1),
    previousFile: stepFile(-1),
    rejectHunk() {
      const { hunk } = stop
      go(here)
      if (hunk) update(({ rejectedHunks }) => ({ rejectedHunks: toggled(rejectedHunks, hunk.id) }))
    },
    rejectFile() {
      if (files.length > 1) update(({ rejectedFiles }) => ({ rejectedFiles: toggled(rejectedFiles, file.path) }))
    },
    comment() {
      go(here)
      if (section && here.place) review.addComment(section, here.place)
    },
    edit() {
      if (!section || !canEdit(file, section)) return
      review.startEditing(section, here.place ? lineOn('new', section.text, here.place) : 1)
    },
    expand() {
      if (!isPlaced) go(stop)
      if (section && stop.hunk) cursorView.current?.expandAround(section.text.hunks.indexOf(stop.hunk))
    },
    open: () => openInEditor(file, 'old', here.place),
  }
}
